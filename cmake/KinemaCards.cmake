# Chooses the cards that the kernels are compiled for, unless CUDAARCHS or CMAKE_CUDA_ARCHITECTURES names them.
# Needs nvcc_version.

# Code for x.0 runs on every x.y, but 7.5, 8.6 and 8.9 hold fewer threads and so have their own register
# limits. The last entry's PTX serves cards newer than the toolkit.
if(nvcc_version VERSION_GREATER_EQUAL 13)
  set(all_cards 75-real 80-real 86-real 89-real 90-real 100-real 120)
elseif(nvcc_version VERSION_GREATER_EQUAL 12.8)
  set(all_cards 60-real 70-real 75-real 80-real 86-real 89-real 90-real 100-real 120)
else()
  set(all_cards 60-real 70-real 75-real 80-real 86-real 89-real 90)
endif()

if(KINEMA_ALL_CARDS)
  set(CMAKE_CUDA_ARCHITECTURES ${all_cards})
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE present RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 30)
  if(failed)
    set(present "")
    message(STATUS "Kinema: nvidia-smi is missing or lists no card")
  endif()
  list(GET all_cards 0 oldest)
  string(REPLACE "-real" "" oldest "${oldest}")
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-arch OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${present}")
  list(TRANSFORM present REPLACE "\\." "")
  list(REMOVE_DUPLICATES present)
  set(cards "")
  set(needs_ptx OFF)
  foreach(card IN LISTS present)
    if(card LESS oldest)
      message(WARNING "Kinema: CUDA ${nvcc_version} does not support this machine's sm_${card} card, so filters will not use it. "
                      "Build with CUDA 12 for a card from sm_60 to sm_72.")
    elseif(known MATCHES "compute_${card}\n")
      list(APPEND cards "${card}-real")
    else()
      set(needs_ptx ON)
    endif()
  endforeach()
  # The driver compiles the oldest card's PTX for any later one.
  if(needs_ptx OR NOT cards)
    list(APPEND cards "${oldest}-virtual")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "CUDA architectures")
  message(STATUS "Kinema: the kernels are built for ${cards}. For every card, set KINEMA_ALL_CARDS")
endif()
