<StringVectorProperty name="Scalars" label="Scalars" command="AddScalars" clean_command="ClearScalars"
                      repeat_command="1" number_of_elements_per_command="1" number_of_elements="1"
                      default_values="(automatic)">
  <KinemaDefaultDomain name="_default"/>
  <ArrayListDomain name="array_list" input_domain_name="any_array">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>
    The point or cell arrays to evolve, each with any number of components. They are read once, at the
    start time, and keep their names.
  </Documentation>
</StringVectorProperty>
