<DoubleVectorProperty name="Duration" label="Duration" command="SetDuration" number_of_elements="1"
                      default_values="none">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>
    How long to run, in the data's own time units. Negative runs backward, where that is well posed.
    0 returns the input's values. The default is long enough to see motion.
  </Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="StartTime" label="Start Time" command="SetStartTime" number_of_elements="1"
                      default_values="none" panel_visibility="advanced">
  <KinemaDefaultDomain name="_default"/>
  <DoubleRangeDomain name="range"/>
  <Documentation>
    The time at which the run starts and the evolved arrays are read. The default is the input's first
    time step, or 0.
  </Documentation>
</DoubleVectorProperty>
<IntVectorProperty name="Animate" label="Animate" command="SetAnimate" number_of_elements="1"
                   default_values="1">
  <BooleanDomain name="bool"/>
  <Documentation>
    On, publishes frames for Play. Off, gives the end state whatever time is requested: use that to run
    one Kinema filter after another.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="NumberOfFrames" label="Number Of Frames" command="SetNumberOfFrames"
                   number_of_elements="1" default_values="101">
  <IntRangeDomain name="range" min="1"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Animate" value="1"/>
  </Hints>
  <Documentation>
    How many evenly spaced times to publish, both ends included. It does not change the steps taken.
  </Documentation>
</IntVectorProperty>
<!-- include steps -->
<IntVectorProperty name="CheckpointMemory" label="Checkpoint Memory" command="SetCheckpointMemory"
                   number_of_elements="1" default_values="4096" panel_visibility="advanced">
  <IntRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Animate" value="1"/>
  </Hints>
  <Documentation>
    The most memory, in MiB, for up to 32 saved states that make going back in time cheap. They never take
    more than half of what the run leaves free. 0 saves none. Results do not depend on it.
  </Documentation>
</IntVectorProperty>
<!-- include published_times -->
<PropertyGroup label="Time">
  <Property name="Duration"/>
  <Property name="StartTime"/>
  <Property name="Animate"/>
  <Property name="NumberOfFrames"/>
  <Property name="TimeStep"/>
  <Property name="Precision"/>
  <Property name="CheckpointMemory"/>
</PropertyGroup>
