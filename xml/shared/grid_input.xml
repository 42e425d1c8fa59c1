<InputProperty name="Input" command="SetInputConnection">
  <!-- Other meshes are let in, so that the error can say what to do with them. -->
  <!-- include input_domains -->
  <Documentation>
    An image, a rectilinear grid or a structured grid along the axes, steady or with time steps. Put any other
    mesh through Resample To Image.
  </Documentation>
</InputProperty>
