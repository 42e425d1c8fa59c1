<DoubleVectorProperty name="Diameter" label="Diameter" command="SetDiameter"
                      number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    Makes the particles spheres with inertia. It is in the velocity's unit of length: 1e-5 for 10 microns in metres.
    0 makes tracers.
  </Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="DiameterArray" label="Diameter Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="7;0;0;0;None">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="SeedSource" function="Seeds"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    An array of the Seed Source with each particle's diameter. It replaces Diameter.
  </Documentation>
</StringVectorProperty>
<DoubleVectorProperty name="ParticleDensity" label="Particle Density" command="SetParticleDensity"
                      number_of_elements="1" default_values="1000">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>The spheres' density. The default is water's, in kg per cubic metre.</Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="ParticleDensityArray" label="Particle Density Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="8;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="one_component" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="SeedSource" function="Seeds"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    An array of the Seed Source with each sphere's density. It replaces Particle Density.
  </Documentation>
</StringVectorProperty>
<DoubleVectorProperty name="FluidDensity" label="Fluid Density" command="SetFluidDensity"
                      number_of_elements="1" default_values="1.2">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The default is air's, in kg per cubic metre. 0 gives Stokes's drag and no buoyancy.
  </Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="FluidViscosity" label="Fluid Viscosity" command="SetFluidViscosity"
                      number_of_elements="1" default_values="1.8e-5">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>The dynamic viscosity. The default is air's, in Pa s; water's is 1e-3.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="Gravity" label="Gravity" command="SetGravity"
                      number_of_elements="3" default_values="0 0 0">
  <Documentation>The acceleration of spheres by gravity, such as 0, 0, -9.81.</Documentation>
</DoubleVectorProperty>
<StringVectorProperty name="InitialVelocityArray" label="Initial Velocity Array" command="SetInputArrayToProcess"
                      number_of_elements="5" element_types="0 0 0 0 2" default_values_delimiter=";"
                      default_values="9;0;0;0;None" panel_visibility="advanced">
  <KinemaOptionalArrayDomain name="array_list" input_domain_name="vectors" none_string="None">
    <RequiredProperties>
      <Property name="Input" function="Input"/>
      <Property name="SeedSource" function="Seeds"/>
    </RequiredProperties>
  </KinemaOptionalArrayDomain>
  <Documentation>
    An array of the Seed Source with each sphere's velocity at its release. Without it, spheres start with the
    fluid.
  </Documentation>
</StringVectorProperty>
<PropertyGroup label="Inertia">
  <Property name="Diameter"/>
  <Property name="DiameterArray"/>
  <Property name="ParticleDensity"/>
  <Property name="ParticleDensityArray"/>
  <Property name="FluidDensity"/>
  <Property name="FluidViscosity"/>
  <Property name="Gravity"/>
  <Property name="InitialVelocityArray"/>
</PropertyGroup>
