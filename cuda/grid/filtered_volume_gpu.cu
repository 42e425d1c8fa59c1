#include "grid/filtered_volume_gpu.h"

#include "core/error.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {
namespace {

template <bool Vectors>
struct Repack {
  static constexpr int reach = 0;
  Lattice lattice;
  const float* components[3];
  cudaSurfaceObject_t surface;

  struct Texel {
    Sample place;
    float4 value;
  };

  template <int Inner>
  __device__ Texel compute(const Sample& s) const {
    const auto read = [&](int n) { return components[n] != nullptr ? components[n][s.index] : 0.F; };
    return {s, make_float4(read(0), read(1), read(2), 0)};
  }

  __device__ void store(std::int64_t, const Texel& texel) const {
    const int* at = texel.place.at;
    if constexpr (Vectors) {
      surf3Dwrite(texel.value, surface, at[0] * int(sizeof(float4)), at[1], at[2]);
    } else {
      surf3Dwrite(texel.value.x, surface, at[0] * int(sizeof(float)), at[1], at[2]);
    }
  }
};

}  // namespace

struct FilteredVolume::Handles {
  ~Handles() {
    cudaStreamSynchronize(cudaStream());
    if (texture != 0) cudaDestroyTextureObject(texture);
    if (surface != 0) cudaDestroySurfaceObject(surface);
    cudaFreeArray(array);
    cudaGetLastError();
  }

  cudaArray_t array = nullptr;
  cudaSurfaceObject_t surface = 0;
  cudaTextureObject_t texture = 0;
};

bool FilteredVolume::fits(const Lattice& lattice) {
  const cudaDeviceProp& card = cudaCardProperties();
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.size[axis] > std::min(card.maxTexture3D[axis], card.maxSurface3D[axis])) return false;
  }
  return true;
}

FilteredVolume::FilteredVolume(const Lattice& lattice, bool holdsVectors)
    : lattice_(lattice), holdsVectors_(holdsVectors), handles_(std::make_unique<Handles>()) {
  const cudaChannelFormatDesc format =
      holdsVectors ? cudaCreateChannelDesc<float4>() : cudaCreateChannelDesc<float>();
  const cudaExtent extent = make_cudaExtent(lattice.size[0], lattice.size[1], lattice.size[2]);
  const cudaError_t status = cudaMalloc3DArray(&handles_->array, &format, extent, cudaArraySurfaceLoadStore);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw Error("Ran out of GPU memory for a 3D array. Set Interpolation to Exact, which needs none.");
  }
  checkCuda(status, "allocating a 3D array");

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = handles_->array;
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  checkCuda(cudaCreateSurfaceObject(&handles_->surface, &resource), "creating a surface");
  checkCuda(cudaCreateTextureObject(&handles_->texture, &resource, &sampling, nullptr), "creating a texture");
}

FilteredVolume::~FilteredVolume() = default;

Texture FilteredVolume::load(Context& context, const std::array<const float*, 3>& components) {
  if (holdsVectors_) {
    run(context, Repack<true>{lattice_, {components[0], components[1], components[2]}, handles_->surface});
  } else {
    run(context, Repack<false>{lattice_, {components[0]}, handles_->surface});
  }
  return handles_->texture;
}

}  // namespace kinema::device
