vtk_module_add_module(Kinema::Domains FORCE_STATIC
  CLASSES vtkSMKinemaCornersDomain vtkSMKinemaDefaultDomain vtkSMKinemaDefaultsHelper vtkSMKinemaFrustumCullProxy
          vtkSMKinemaListDomain vtkSMKinemaModelProxy vtkSMKinemaOptionalArrayDomain vtkSMKinemaParameterDomain
          vtkSMKinemaProxy
  SOURCES first_look.cxx)
vtk_module_compile_options(Kinema::Domains PRIVATE ${KINEMA_WARNINGS})
