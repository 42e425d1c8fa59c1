<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaProxy name="KinemaEffectiveDiffusivity" class="vtkKinemaEffectiveDiffusivity" label="Effective Diffusivity">
      <Documentation short_help="Find the porosity and tortuosity of a segmented image.">
        Holds 1 and 0 on opposite faces of an image, and finds how well its voxels conduct. The answers are the field data
        VolumeFraction, EffectiveDiffusivity and Tortuosity, on the Information tab. The arrays Concentration and Flux are
        those of the last axis.
      </Documentation>
      <!-- include grid_input -->
      <StringVectorProperty name="Labels" label="Labels" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                            default_values="8;0;0;0;(automatic)">
        <KinemaDefaultDomain name="_default"/>
        <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>The segmented array. Each of its samples is one voxel.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="LabelValues" label="Label Values" command="AddLabelValue"
                            clean_command="ClearLabelValues" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="1">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Label"/></ShowComponentLabels>
        </Hints>
        <Documentation>The labels that conduct, such as those of the pores. All others insulate.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="LabelDiffusivities" label="Label Diffusivities" command="AddLabelDiffusivity"
                            clean_command="ClearLabelDiffusivities" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="1">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Diffusivity"/></ShowComponentLabels>
        </Hints>
        <Documentation>The diffusivity or conductivity of those labels: one number, or one for each.</Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="DiffusivityArray" label="Diffusivity Array" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                            default_values="5;0;0;0;None">
        <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
          <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>Each voxel's diffusivity. If it is set, the labels are not used.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Axis" label="Axis" command="SetAxis" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="All"/>
          <Entry value="1" text="X"/>
          <Entry value="2" text="Y"/>
          <Entry value="3" text="Z"/>
        </EnumerationDomain>
        <Documentation>
          The axis to conduct along. All takes each axis that has more than one voxel.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Tolerance" label="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="1e-4" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>
          The error allowed in the concentration, which runs from 0 to 1. The error in the tortuosity is smaller.
        </Documentation>
      </DoubleVectorProperty>
      <!-- include precision -->
      <!-- include published_times -->
      <!-- include mask -->
      <PropertyGroup label="Material">
        <Property name="Labels"/>
        <Property name="LabelValues"/>
        <Property name="LabelDiffusivities"/>
        <Property name="DiffusivityArray"/>
        <Property name="Mask"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Axis"/>
        <Property name="Tolerance"/>
        <Property name="Precision"/>
      </PropertyGroup>
      <!-- include device -->
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Concentration" image="Slice"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
