<InputProperty name="Input" command="SetInputConnection">
  <!-- include input_domains -->
  <Documentation>
    A grid or any mesh, steady or with time steps: a volume, a flat or curved surface or a network of lines, in one block
    or many. Blocks that lie on the boundary, such as an inlet, are its patches. Put AMR through Resample To Image.
  </Documentation>
</InputProperty>
