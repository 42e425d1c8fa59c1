// The grid operations that each back end compiles, in groups that build side by side. A back end defines
// RUN and SURVEY to instantiate its driver for one operation.
#pragma once

// clang-format off
#define KINEMA_POINTWISE_OPERATIONS(RUN, REDUCE) \
  RUN(FindLinks) RUN(MarkSolids) RUN(Fill<std::uint8_t>) RUN(Widen) RUN(MarkFluid) REDUCE(FindAnyFluid) \
  KINEMA_POINTWISE_IN(RUN, REDUCE, float) KINEMA_POINTWISE_IN(RUN, REDUCE, double)
#define KINEMA_POINTWISE_IN(RUN, REDUCE, Real) \
  RUN(Fill<Real>) RUN(Interleave<Real>) RUN(Blend<Real>) RUN(MarkMissing<Real>) RUN(FillValueToNan<Real>) \
  RUN(PinFaces<Real>) REDUCE(FindValueRange<Real, false>) REDUCE(FindValueRange<Real, true>) \
  REDUCE(FindOverflow<Real>)

#define KINEMA_DIFFUSION_OPERATIONS(RUN, Real) \
  RUN(Diffuse<Real, Material::Uniform, false>) RUN(Diffuse<Real, Material::Uniform, true>) \
  RUN(Diffuse<Real, Material::Masked, false>) RUN(Diffuse<Real, Material::Masked, true>) \
  RUN(Diffuse<Real, Material::Varying, false>) RUN(Diffuse<Real, Material::Varying, true>) \
  RUN(AddIncrement<Real>) RUN(FindResistivity<Real>)

#define KINEMA_SAMPLING_OPERATIONS(RUN, Operation, Real) \
  RUN(Operation<Real, Sampling::Plain, false>) RUN(Operation<Real, Sampling::Plain, true>) \
  RUN(Operation<Real, Sampling::Guarded, false>) RUN(Operation<Real, Sampling::Guarded, true>) \
  RUN(Operation<Real, Sampling::Wide, false>) RUN(Operation<Real, Sampling::Wide, true>)
#define KINEMA_HARDWARE_OPERATIONS(RUN, Operation) \
  RUN(Operation<float, Sampling::Hardware, false>) RUN(Operation<float, Sampling::Hardware, true>)
#define KINEMA_SPEED_REDUCTIONS(REDUCE, Real) \
  REDUCE(MaxSpeed<Real, 0, false>) REDUCE(MaxSpeed<Real, 1, false>) REDUCE(MaxSpeed<Real, 2, false>) \
  REDUCE(MaxSpeed<Real, 0, true>) REDUCE(MaxSpeed<Real, 1, true>) REDUCE(MaxSpeed<Real, 2, true>)

#define KINEMA_SWEEP_OPERATIONS(RUN, REDUCE, Real) \
  KINEMA_SWEEPS_ALONG(RUN, Real, 0) KINEMA_SWEEPS_ALONG(RUN, Real, 1) KINEMA_SWEEPS_ALONG(RUN, Real, 2) \
  REDUCE(MaxOutflow<Real, false>) REDUCE(MaxOutflow<Real, true>)
#define KINEMA_SWEEPS_ALONG(RUN, Real, axis) \
  RUN(Sweep<Real, axis, SweepPhase::First, false>) RUN(Sweep<Real, axis, SweepPhase::First, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Middle, false>) RUN(Sweep<Real, axis, SweepPhase::Middle, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Last, false>) RUN(Sweep<Real, axis, SweepPhase::Last, true>)
// clang-format on
