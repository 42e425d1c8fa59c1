<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <KinemaProxy name="KinemaAnalyticFlow" class="vtkKinemaFlowSource" label="Analytic Flow">
      <Documentation short_help="A flow with a formula, and some dye."
                     long_help="An image with a well-known flow, as Velocity, and a ball of Dye.">
        Makes an image with the point arrays Velocity and Dye, ready for Advect Field.
      </Documentation>
      <IntVectorProperty name="Flow" label="Flow" command="SetFlow" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="ABC"/>
          <Entry value="1" text="Double Gyre"/>
          <Entry value="2" text="Rotation"/>
          <Entry value="3" text="Deformation"/>
        </EnumerationDomain>
        <Documentation>
          ABC is steady, chaotic and periodic on every axis. Double Gyre is two swaying vortices, with a
          period of 10. Rotation turns about Z once in 2 pi. Deformation stretches the dye, then restores it
          by the end of Duration.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Dimensions" label="Dimensions" command="SetDimensions" number_of_elements="3"
                         default_values="64 64 64">
        <IntRangeDomain name="range" min="1 1 1"/>
        <Documentation>The points along each axis. 1 along Z gives a plane.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Duration" label="Duration" command="SetDuration" number_of_elements="1"
                            default_values="10">
        <Documentation>The time that Double Gyre and Deformation span, from 0.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="NumberOfFrames" label="Number Of Frames" command="SetNumberOfFrames"
                         number_of_elements="1" default_values="101">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>How many time steps Double Gyre and Deformation publish.</Documentation>
      </IntVectorProperty>
      <!-- include published_times -->
      <PropertyGroup label="Flow">
        <Property name="Flow"/>
        <Property name="Dimensions"/>
      </PropertyGroup>
      <PropertyGroup label="Time">
        <Property name="Duration"/>
        <Property name="NumberOfFrames"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Flow" values="1 3"/>
        </Hints>
      </PropertyGroup>
      <!-- include status -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay array="Dye" image="Volume"/>
      </Hints>
    </KinemaProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
