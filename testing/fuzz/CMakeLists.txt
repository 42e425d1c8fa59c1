# libFuzzer needs Clang, whichever compiler builds the rest. Not among the default targets.
find_program(KINEMA_CLANG clang++)
if(NOT KINEMA_CLANG)
  return()
endif()

set(sources advice.cpp conditions.cpp graph.cpp model.cpp parameters.cpp program.cpp program_source.cpp resolver.cpp
  syntax.cpp tokens.cpp analysis/nested_derivatives.cpp analysis/linear_form.cpp analysis/posedness.cpp
  analysis/slopes.cpp analysis/staging.cpp analysis/structure.cpp)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/cuda/equations/")
foreach(name potential_formula potential_pull potential_slopes)
  list(APPEND sources "${PROJECT_SOURCE_DIR}/cuda/gravity/external/${name}.cpp")
endforeach()
list(APPEND sources "${CMAKE_CURRENT_SOURCE_DIR}/equations_fuzzer.cpp")
file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/cuda/equations/*.h" "${PROJECT_SOURCE_DIR}/cuda/gravity/external/*.h")
add_custom_command(OUTPUT equations_fuzzer
  COMMAND "${KINEMA_CLANG}" -std=c++17 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined
          -fno-sanitize-recover=all "-I${PROJECT_SOURCE_DIR}/cuda" ${sources} -o equations_fuzzer
  DEPENDS ${sources} ${headers} VERBATIM)
add_custom_target(kinema_fuzzer DEPENDS equations_fuzzer)
