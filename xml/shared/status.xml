<StringVectorProperty name="DeviceInUse" label="Device In Use" command="GetDeviceInUse" information_only="1"
                      number_of_elements="1" default_values="" panel_visibility="default"
                      panel_widget="kinema_label">
  <Documentation>
    Where the output was computed and, if Auto passed over the GPU, why. Empty after an error or an abort.
  </Documentation>
</StringVectorProperty>
<IntVectorProperty name="MemoryInUse" label="Memory In Use" command="GetMemoryInUse" information_only="1"
                   number_of_elements="1" default_values="0" panel_visibility="default"
                   panel_widget="kinema_label">
  <Hints><KinemaUnit name="MiB"/></Hints>
  <Documentation>
    The MiB that all Kinema filters held on that device when the output was made, checkpoints included.
    Under MPI it is the first rank's.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Status">
  <Property name="DeviceInUse"/>
  <Property name="MemoryInUse"/>
</PropertyGroup>
