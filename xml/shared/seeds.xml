<IntVectorProperty name="SeedType" label="Seed Type" command="SetSeedType" number_of_elements="1" default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Fluid"/>
    <Entry value="1" text="Line"/>
    <Entry value="2" text="Sphere"/>
    <Entry value="3" text="Plane"/>
    <Entry value="4" text="Patch"/>
  </EnumerationDomain>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
  </Hints>
  <Documentation>
    Where seeds are made when there is no Seed Source: all through the fluid, evenly along a line, in the fluid that a
    sphere or a plane holds, or on a patch in proportion to the flow that enters.
  </Documentation>
</IntVectorProperty>
<StringVectorProperty name="SeedPatch" label="Seed Patch" command="SetSeedPatch" number_of_elements="1"
                      default_values="">
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedType" value="4"/>
  </Hints>
  <Documentation>
    The name of a patch, or of a side from XMin to ZMax. Leave it empty for wherever flow enters. A backward run is
    seeded where flow leaves.
  </Documentation>
</StringVectorProperty>
<IntVectorProperty name="Seed" label="Seed" command="SetSeed" number_of_elements="1" default_values="0">
  <IntRangeDomain name="range"/>
  <Documentation>The same number gives the same random seeds, and the same random walk.</Documentation>
</IntVectorProperty>
<PropertyGroup label="Seeds">
  <Property name="SeedType"/>
  <Property name="SeedPatch"/>
  <Property name="NumberOfSeeds"/>
  <Property name="Seed"/>
</PropertyGroup>
<DoubleVectorProperty name="SeedPoint1" label="Seed Point 1" command="SetSeedPoint1" number_of_elements="3"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>One end of the line of seeds.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="SeedPoint2" label="Seed Point 2" command="SetSeedPoint2" number_of_elements="3"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>The other end of the line of seeds.</Documentation>
</DoubleVectorProperty>
<PropertyGroup label="Seed Line" panel_widget="InteractiveLine">
  <Property function="Point1WorldPosition" name="SeedPoint1"/>
  <Property function="Point2WorldPosition" name="SeedPoint2"/>
  <Property function="Input" name="Input"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedType" value="1"/>
  </Hints>
</PropertyGroup>
<DoubleVectorProperty name="SeedCenter" label="Seed Center" command="SetSeedCenter" number_of_elements="3"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>The centre of the sphere of seeds.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="SeedRadius" label="Seed Radius" command="SetSeedRadius" number_of_elements="1"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>The radius of the sphere of seeds.</Documentation>
</DoubleVectorProperty>
<PropertyGroup label="Seed Sphere" panel_widget="InteractiveSphere">
  <Property function="Center" name="SeedCenter"/>
  <Property function="Radius" name="SeedRadius"/>
  <Property function="Input" name="Input"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedType" value="2"/>
  </Hints>
</PropertyGroup>
<DoubleVectorProperty name="SeedOrigin" label="Seed Origin" command="SetSeedOrigin" number_of_elements="3"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>A point of the plane of seeds.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="SeedNormal" label="Seed Normal" command="SetSeedNormal" number_of_elements="3"
                      default_values="1 0 0">
  <DoubleRangeDomain name="range"/>
  <Documentation>The direction at right angles to the plane of seeds.</Documentation>
</DoubleVectorProperty>
<PropertyGroup label="Seed Plane" panel_widget="InteractivePlane">
  <Property function="Origin" name="SeedOrigin"/>
  <Property function="Normal" name="SeedNormal"/>
  <Property function="Input" name="Input"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedType" value="3"/>
  </Hints>
</PropertyGroup>
