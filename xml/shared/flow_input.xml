<InputProperty name="Input" command="SetInputConnection">
  <!-- include input_domains -->
  <Documentation>
    A grid or any mesh, steady or with time steps: curvilinear, unstructured or a surface, in one block or many.
    Blocks that lie on the boundary, such as an inlet, are its patches.
  </Documentation>
</InputProperty>
