<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <KinemaProxy name="KinemaGalaxy" class="vtkKinemaGalaxySource" label="Galaxy">
      <Documentation short_help="Make a star cluster, a disc galaxy or two colliding galaxies.">
        Makes bodies for the N Body filter, with the point arrays Mass, Velocity and Component (0 disc,
        1 bulge, 2 halo). The total mass and the gravitational constant are 1, and the centre of mass rests
        at the origin.
      </Documentation>
      <IntVectorProperty name="Model" label="Model" command="SetModel" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Plummer"/>
          <Entry value="1" text="Disc"/>
          <Entry value="2" text="Collision"/>
        </EnumerationDomain>
        <Documentation>
          Plummer is a round star cluster in equilibrium. Disc is a rotating disc with a bulge and a halo.
          Collision is two such galaxies, falling toward each other.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="NumberOfBodies" label="Number Of Bodies" command="SetNumberOfBodies"
                         number_of_elements="1" default_values="10000">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>How many bodies to make, in all.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Seed" label="Seed" command="SetSeed" number_of_elements="1" default_values="0">
        <Documentation>Chooses the random sample. The same seed gives the same bodies.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Bodies">
        <Property name="Model"/>
        <Property name="NumberOfBodies"/>
        <Property name="Seed"/>
      </PropertyGroup>
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Velocity"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
