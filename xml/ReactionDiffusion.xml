<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <KinemaModelProxy name="KinemaReactionDiffusion" class="vtkKinemaReactionDiffusion"
                      label="Reaction Diffusion">
      <Documentation short_help="Run typed reaction-diffusion equations."
                     long_help="Evolve up to 32 coupled fields by equations that you type, and play the result.">
        Runs a preset, or your own equations, on a grid, a mesh or a curved surface, in one, two or three
        dimensions. Input arrays serve as initial values and as maps of coefficients. Apply, then press Play.
      </Documentation>
      <!-- include field_input -->
      <IntVectorProperty name="Preset" label="Preset" command="SetPreset" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Custom"/>
          <Entry value="1" text="Gray-Scott"/>
          <Entry value="2" text="Fisher-KPP"/>
          <Entry value="3" text="FitzHugh-Nagumo"/>
          <Entry value="4" text="Klausmeier"/>
          <Entry value="5" text="Rietkerk"/>
          <Entry value="6" text="Ten Species"/>
          <Entry value="7" text="Cahn-Hilliard"/>
          <Entry value="8" text="Swift-Hohenberg"/>
          <Entry value="9" text="Brusselator"/>
          <Entry value="10" text="Oregonator"/>
        </EnumerationDomain>
        <Documentation>Which equations to run. Each choice has an editor of its own, and keeps your changes. </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Equations" label="Equations" number_of_elements="1"
                            command="SetEquations"
                            default_values="@preset_gray_scott@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="0"/>
        </Hints>
        <Documentation>
          One statement a line: k = 0.1 names a value, u' = laplacian(u) - k*u gives a field's rate, and
          u(0) = 1 its start. Without that, a field starts from the input array of its name. Other input
          arrays are read by name, in double quotes if it has spaces. output(name) = u^2 adds an array to each
          frame. The derivatives are laplacian(a), diffuse(c, a), ddx(a), ddy(a) and ddz(a), and nest two deep.
          There are also x, y, z, t, pi, spacing, ^, the comparisons, and, or, not, mean(a), total(a),
          if(c, a, b), clamp(a, low, high), min, max, abs, sign, mod, sqrt, exp, ln, log10, erf, floor, ceil,
          the trigonometric functions, random() for a start, and noise() for a rate.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="GrayScottEquations" label="Gray Scott Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="gray_scott"
                            default_values="@preset_gray_scott@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="1"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="FisherKPPEquations" label="Fisher KPP Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="fisher_kpp"
                            default_values="@preset_fisher_kpp@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="2"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="FitzHughNagumoEquations" label="FitzHugh Nagumo Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="fitzhugh_nagumo"
                            default_values="@preset_fitzhugh_nagumo@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="3"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="KlausmeierEquations" label="Klausmeier Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="klausmeier"
                            default_values="@preset_klausmeier@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="4"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="RietkerkEquations" label="Rietkerk Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="rietkerk"
                            default_values="@preset_rietkerk@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="5"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="TenSpeciesEquations" label="Ten Species Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="ten_species"
                            default_values="@preset_ten_species@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="6"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="CahnHilliardEquations" label="Cahn Hilliard Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="cahn_hilliard"
                            default_values="@preset_cahn_hilliard@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="7"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="SwiftHohenbergEquations" label="Swift Hohenberg Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="swift_hohenberg"
                            default_values="@preset_swift_hohenberg@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="8"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="BrusselatorEquations" label="Brusselator Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="brusselator"
                            default_values="@preset_brusselator@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="9"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="OregonatorEquations" label="Oregonator Equations" number_of_elements="1"
                            command="SetPresetEquations" initial_string="oregonator"
                            default_values="@preset_oregonator@">
        <Hints>
          <Widget type="multi_line"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Preset" value="10"/>
        </Hints>
        <Documentation>The preset's equations, to read and to change.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Parameters" label="Parameters" command="AddParameter"
                            clean_command="ClearParameters" repeat_command="1" number_of_elements="0"
                            number_of_elements_per_command="2" animateable="0" panel_widget="kinema_parameters">
        <KinemaParameterDomain name="parameters"/>
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Name"/>
            <ComponentLabel component="1" label="Value"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          Pairs of a name and a number. Each overrules that constant in the equations and in Conditions, or
          supplies a name that they leave undefined. A new value compiles nothing.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="SpacingInUse" label="Spacing In Use" command="GetSpacingInUse"
                            information_only="1" number_of_elements="1" default_values="0"
                            panel_visibility="never">
        <Documentation>What the name spacing stood for in the latest run.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Seed" label="Seed" command="SetSeed" number_of_elements="1" default_values="0">
        <Documentation>Chooses the numbers that random() and noise() give.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Stepping" label="Stepping" command="SetStepping" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Adaptive"/>
          <Entry value="1" text="Euler"/>
          <Entry value="2" text="Stiff"/>
        </EnumerationDomain>
        <Documentation>
          Adaptive controls the error, and becomes implicit in fast reactions when that costs less. Stiff is so
          from the start. Euler takes plain steps of Time Step, as many published runs do.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Tolerance" label="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="1e-5" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Stepping" values="0 2"/>
        </Hints>
        <Documentation>The relative error allowed in one step, at any sample.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="AbsoluteTolerance" label="Absolute Tolerance" command="AddAbsoluteTolerance"
                            clean_command="ClearAbsoluteTolerance" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="1" default_values="0"
                            panel_visibility="advanced">
        <KinemaListDomain name="list"/>
        <Hints>
          <ShowComponentLabels><ComponentLabel component="0" label="Absolute Tolerance"/></ShowComponentLabels>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Stepping" values="0 2"/>
        </Hints>
        <Documentation>
          One number, or one for each field. A step's error at a sample may be this plus Tolerance times the value
          there. With 0, it may be Tolerance times the field's size.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Scheme" label="Scheme" command="SetScheme" number_of_elements="1"
                         default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="2" text="Conservative"/>
          <Entry value="0" text="MacCormack"/>
          <Entry value="1" text="Semi-Lagrangian"/>
        </EnumerationDomain>
        <Documentation>
          How the velocity carries the fields. Conservative keeps their totals, so values pile up where the flow
          converges. The other two make no new extreme, which suits a concentration in a measured flow.
        </Documentation>
      </IntVectorProperty>
      <!-- include optional_velocity -->
      <PropertyGroup label="Model">
        <Property name="Preset"/>
        <Property name="Equations"/>
        <Property name="GrayScottEquations"/>
        <Property name="FisherKPPEquations"/>
        <Property name="FitzHughNagumoEquations"/>
        <Property name="KlausmeierEquations"/>
        <Property name="RietkerkEquations"/>
        <Property name="TenSpeciesEquations"/>
        <Property name="CahnHilliardEquations"/>
        <Property name="SwiftHohenbergEquations"/>
        <Property name="BrusselatorEquations"/>
        <Property name="OregonatorEquations"/>
        <Property name="Parameters"/>
        <Property name="Seed"/>
      </PropertyGroup>
      <PropertyGroup label="Method">
        <Property name="Stepping"/>
        <Property name="Tolerance"/>
        <Property name="AbsoluteTolerance"/>
      </PropertyGroup>
      <PropertyGroup label="Flow">
        <Property name="Velocity"/>
        <Property name="VelocityX"/>
        <Property name="VelocityY"/>
        <Property name="VelocityZ"/>
        <Property name="Scheme"/>
      </PropertyGroup>
      <!-- include conditions -->
      <!-- include time -->
      <!-- include boundaries -->
      <!-- include field_values -->
      <!-- include grid -->
      <!-- include velocity_frame -->
      <!-- include velocity_units -->
      <!-- include device -->
      <!-- include status -->
      <!-- include steps_taken -->
      <Hints>
        <!-- include hints -->
        <KinemaDisplay image="Slice"/>
      </Hints>
    </KinemaModelProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
