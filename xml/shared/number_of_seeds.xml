<IntRangeDomain name="range" min="1"/>
<Hints>
  <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource" value="null"/>
</Hints>
<Documentation>How many seeds are made when there is no Seed Source.</Documentation>
