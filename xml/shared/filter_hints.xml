<ShowInMenu category="Kinema"/>
<InitializationHelper class="vtkSMKinemaDefaultsHelper"/>
