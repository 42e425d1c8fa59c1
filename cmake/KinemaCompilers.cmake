# Language levels, warnings, and whether and for which cards CUDA is built.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Clang would warn of each loop that it leaves scalar.
set(KINEMA_WARNINGS "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>" "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>")
# Neither flag changes a result; without them GCC vectorises no loop that rounds or compares.
set(KINEMA_VECTORISING "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
# Clang fuses a multiply and an add in some copies of a loop and not in others, so that their bits would differ.
list(APPEND KINEMA_VECTORISING "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-ffp-contract=off>")

find_program(KINEMA_CCACHE ccache)
foreach(language CXX CUDA)
  if(KINEMA_CCACHE AND NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
    set(CMAKE_${language}_COMPILER_LAUNCHER "${KINEMA_CCACHE}")
  endif()
endforeach()

# Precompiles the standard headers that most files read, and any others that are named.
function(kinema_precompile target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return() # ccache would keep no file that uses them
  endif()
  foreach(header algorithm array cmath functional iomanip map memory mutex numeric optional sstream vector ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

if(KINEMA_SANITIZE)
  set(flags "-fsanitize=${KINEMA_SANITIZE}" -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  add_link_options("-fsanitize=${KINEMA_SANITIZE}")
  # An index past a vector's size but within its capacity escapes the address sanitizer.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

set(KINEMA_WITH_CUDA OFF)
if(KINEMA_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
               PATH_SUFFIXES bin)
endif()

if(NOT KINEMA_CUDA)
  message(STATUS "Kinema: KINEMA_CUDA is off, so this build runs on the CPU only")
elseif(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Kinema: nvcc was not found, so this build runs on the CPU only")
else()
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE nvcc_banner)
  string(REGEX MATCH "release ([0-9.]+)" nvcc_release "${nvcc_banner}")
  set(nvcc_version "${CMAKE_MATCH_1}")
  if(NOT nvcc_version VERSION_GREATER_EQUAL 12)
    message(STATUS "Kinema: nvcc ${nvcc_version} is older than 12, so this build runs on the CPU only")
  else()
    include(KinemaCards)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(KINEMA_WITH_CUDA ON)
  endif()
endif()
