<StringVectorProperty name="Conditions" label="Conditions" command="SetConditions" number_of_elements="1"
                      default_values="" panel_widget="kinema_editor">
  <Hints>
    <Widget type="multi_line"/>
    <KinemaExample name="Hot face, cold face" text="T(0) = 20;T = 100 on XMin;T = 20 on XMax"/>
    <KinemaExample name="Heater and convective walls"
                   text="T(0) = 20;# Convection is h*(ambient - T);flux(T) = 0.1*(20 - T) on boundary;flux(T) = 50 on XMin"/>
    <KinemaExample name="Heat source inside" text="T(0) = 20;source(T) = 1  # for each unit of volume;T = 20 on boundary"/>
    <KinemaExample name="Inlet with decay" needs_flow="1" text="c(0) = 0;c = 1 on inflow;source(c) = -0.1*c"/>
    <KinemaExample name="Leak with decay and a clean inlet" needs_flow="1"
                   text="c(0) = 0;source(c) = 2 at (0, 0, 0)  # where the leak is;source(c) = -0.1*c;c = 0 on inflow"/>
    <KinemaExample name="Age of air or water" needs_flow="1" text="age(0) = 0;source(age) = 1;age = 0 on inflow"/>
    <KinemaExample name="Held faces" for_equations="1" text="FIELD = 0.5 on boundary"/>
    <KinemaExample name="Leaky faces" for_equations="1" text="flux(FIELD) = -0.01*spacing*FIELD on boundary"/>
    <KinemaExample name="Feed at a point" for_equations="1" text="source(FIELD) = 0.01*spacing^2 at (0, 0, 0)"/>
    <KinemaExample name="Inlet" for_equations="1" needs_flow="1" text="FIELD = 1 on inflow"/>
  </Hints>
  <!-- No asterisks: the help page would take two for italics. -->
  <Documentation>
    One statement a line. T(0) = 20 makes a field. T = 100 on XMin holds a value on the boundary, and
    T = 350 in x^2 + y^2 &lt; 0.01 holds it in a region. flux(T) = (20 - T)/2 on walls is what enters through each unit of area.
    source(T) = 5 - T/10 is for each unit of volume, and source(T) = 5 at (1, 2, 0.5) is all at one point. After on come XMin to
    ZMax, inflow, outflow, walls, boundary, a patch's name in quotes or a test, joined by and, or and not. Values may use x, y, z, t
    and input arrays.
  </Documentation>
</StringVectorProperty>
<DoubleVectorProperty name="Capacity" label="Capacity" command="SetCapacity" number_of_elements="1"
                      default_values="1" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    How much a unit of volume holds for each unit of the field. For heat it is density times specific heat, and
    the diffusivity is then the conductivity.
  </Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="CapacityArray" label="Capacity Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="7;0;0;0;None" panel_visibility="advanced">
  <ArrayListDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties><Property name="Input" function="Input"/></RequiredProperties>
  </ArrayListDomain>
  <Documentation>A factor on Capacity that varies in space.</Documentation>
</StringVectorProperty>
<!-- include anisotropy -->
<PropertyGroup label="Conditions">
  <Property name="Conditions"/>
  <Property name="Capacity"/>
  <Property name="CapacityArray"/>
  <Property name="Anisotropy"/>
</PropertyGroup>
