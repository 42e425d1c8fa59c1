<DoubleVectorProperty name="Anisotropy" label="Anisotropy" command="SetAnisotropy" number_of_elements="3"
                      default_values="1 1 1" panel_visibility="advanced">
  <Documentation>Factors on the diffusivity along X, Y and Z.</Documentation>
</DoubleVectorProperty>
