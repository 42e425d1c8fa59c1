<IdTypeVectorProperty name="StepsTaken" label="Steps Taken" command="GetStepsTaken" information_only="1"
                      number_of_elements="1" default_values="0" panel_visibility="default"
                      panel_widget="kinema_label">
  <Documentation>The internal steps between the start and the frame that is shown.</Documentation>
</IdTypeVectorProperty>
<PropertyGroup label="Status">
  <Property name="StepsTaken"/>
</PropertyGroup>
