<ShowInMenu category="Kinema" icon=":/Kinema/icons/@name@.svg"/>
<InitializationHelper class="vtkSMKinemaDefaultsHelper"/>
