# A folder of kernels. nvcc compiles all of a target that links a CUDA Kokkos, slowly, so the files
# WITH_KOKKOS are a target of their own.
function(quarkloom_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WITH_KOKKOS;EXCLUDE;USES;PRIVATE")
  set(target quarkloom_kernels_${name})
  quarkloom_library(kernels/${name} OWN_FLAGS USES ${arg_USES} EXCLUDE ${arg_WITH_KOKKOS} ${arg_EXCLUDE}
                    PRIVATE ${arg_PRIVATE})
  list(TRANSFORM arg_WITH_KOKKOS PREPEND kernels/${name}/)
  add_library(${target}_kokkos OBJECT ${arg_WITH_KOKKOS})
  target_include_directories(${target}_kokkos PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target}_kokkos PRIVATE quarkloom::kokkos)
  target_compile_options(${target}_kokkos PRIVATE -ffp-contract=fast -fopenmp-simd)
  if(NOT Kokkos_ENABLE_CUDA)
    quarkloom_warnings(${target}_kokkos)
  endif()
  target_link_libraries(${target} PRIVATE ${target}_kokkos)
  target_compile_options(${target} PRIVATE -ffp-contract=fast -fopenmp-simd)
  # Which multiply-adds are fused depends on what is inlined, and so would the last bits.
  set_target_properties(${target} ${target}_kokkos PROPERTIES UNITY_BUILD OFF)
endfunction()

quarkloom_kernels(back_end USES tensor PRIVATE quarkloom::blas WITH_KOKKOS kokkos_session.cpp)
quarkloom_kernels(contraction USES kernels/back_end EXCLUDE gpu/cuda_vendor.cpp
                  WITH_KOKKOS gpu/kokkos_launcher.cpp)
quarkloom_kernels(elementals USES physics gauge kernels/contraction WITH_KOKKOS gpu_factors.cpp)
quarkloom_kernels(kmeans USES kernels/back_end WITH_KOKKOS steps.cpp)
quarkloom_kernels(tridiagonal USES kernels/back_end WITH_KOKKOS teams.cpp)

# The vendor layer needs only the toolkit, so any machine that has one can check that it compiles.
if(CUDAToolkit_FOUND)
  add_library(quarkloom_cuda STATIC EXCLUDE_FROM_ALL kernels/contraction/gpu/cuda_vendor.cpp)
  target_link_libraries(quarkloom_cuda PRIVATE quarkloom::tensor CUDA::cudart CUDA::cublas)
  quarkloom_warnings(quarkloom_cuda)
endif()
if(QUARKLOOM_CUDA)
  target_link_libraries(quarkloom_kernels_contraction PRIVATE quarkloom_cuda)
  target_compile_definitions(quarkloom_kernels_contraction PRIVATE QUARKLOOM_CUDA)
endif()
