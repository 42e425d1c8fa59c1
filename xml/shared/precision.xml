<IntVectorProperty name="Precision" label="Precision" command="SetPrecision" number_of_elements="1"
                   default_values="0" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="Single"/>
    <Entry value="2" text="Double"/>
  </EnumerationDomain>
  <Documentation>
    The precision to compute in. Auto is Double when an evolved array (for particles and bodies, the points) is double.
    Typed equations also go on in Double wherever Single would not do. Integers evolve as floats.
  </Documentation>
</IntVectorProperty>
