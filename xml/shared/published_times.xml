<DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
  <TimeStepsInformationHelper/>
  <Documentation>The times that are published.</Documentation>
</DoubleVectorProperty>
