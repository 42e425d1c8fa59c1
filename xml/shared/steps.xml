<DoubleVectorProperty name="TimeStep" label="Time Step" command="SetTimeStep" number_of_elements="1"
                      default_values="0" panel_visibility="advanced">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The longest internal step. 0 chooses one. A step that would be unstable is divided, never taken.
  </Documentation>
</DoubleVectorProperty>
<!-- include precision -->
