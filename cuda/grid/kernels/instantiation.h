// The grid operations that each back end compiles, in groups that build side by side. A back end defines
// RUN and SURVEY to instantiate its driver for one operation.
#pragma once

// clang-format off
#define KINEMA_POINTWISE_OPERATIONS(RUN, SURVEY) \
  RUN(FindLinks) RUN(MarkSolids) RUN(Fill<std::uint8_t>) RUN(Widen) RUN(MarkFluid) SURVEY(SurveyFluid) \
  KINEMA_POINTWISE_IN(RUN, SURVEY, float) KINEMA_POINTWISE_IN(RUN, SURVEY, double)
#define KINEMA_POINTWISE_IN(RUN, SURVEY, Real) \
  RUN(Fill<Real>) RUN(Interleave<Real>) RUN(Blend<Real>) RUN(MarkMissing<Real>) RUN(FillValueToNan<Real>) \
  RUN(PinFaces<Real>) SURVEY(SurveyValues<Real, false>) SURVEY(SurveyValues<Real, true>) \
  SURVEY(SurveyOverflow<Real>)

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
#define KINEMA_SPEED_SURVEYS(SURVEY, Real) \
  SURVEY(SurveySpeed<Real, 0, false>) SURVEY(SurveySpeed<Real, 1, false>) SURVEY(SurveySpeed<Real, 2, false>) \
  SURVEY(SurveySpeed<Real, 0, true>) SURVEY(SurveySpeed<Real, 1, true>) SURVEY(SurveySpeed<Real, 2, true>)

#define KINEMA_SWEEP_OPERATIONS(RUN, SURVEY, Real) \
  KINEMA_SWEEPS_ALONG(RUN, Real, 0) KINEMA_SWEEPS_ALONG(RUN, Real, 1) KINEMA_SWEEPS_ALONG(RUN, Real, 2) \
  SURVEY(SurveyOutflow<Real, false>) SURVEY(SurveyOutflow<Real, true>)
#define KINEMA_SWEEPS_ALONG(RUN, Real, axis) \
  RUN(Sweep<Real, axis, SweepPhase::First, false>) RUN(Sweep<Real, axis, SweepPhase::First, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Middle, false>) RUN(Sweep<Real, axis, SweepPhase::Middle, true>) \
  RUN(Sweep<Real, axis, SweepPhase::Last, false>) RUN(Sweep<Real, axis, SweepPhase::Last, true>)
// clang-format on
