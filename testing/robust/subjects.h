// Every filter and source, with the values that each of its properties can be given.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "inputs.h"

namespace kinema {

struct Property {
  std::string name;
  std::function<void()> setGood;
  /// Sets a value that a user might choose or, if `wild`, that nobody should. Returns it as text.
  std::function<std::string(Dice& dice, bool wild)> setRandom;
  /// If not, a wild value seldom gets past the first check.
  bool isReal = false;
};

constexpr int windPort = 2;
constexpr int surfacesPort = 3;

struct Subject {
  enum Index {
    diffusion,
    advection,
    reaction,
    particles,
    ftle,
    bodies,
    cull,
    flow,
    galaxy,
    streamlines,
    meshParticles,
    meshFtle,
    surfaceStreamlines,
    physicalParticles,
    physicalMeshParticles,
    posedDiffusion,
    posedAdvection,
    posedReaction,
    steadyState,
    tortuosity,
    projection,
    concentration,
    meshConcentration,
    deposition,
    meshDiffusion,
    meshAdvection,
    surfaceReaction,
    meshSteadyState,
    meshProjection,
    count
  };

  /// `device` is one of vtkKinemaFilter::Devices. The properties and inputs begin good.
  Subject(int index, int device);

  /// Sets every property and input to values that must work, and quickly.
  void makeGood();
  void connect(int port, const Input& input);

  vtkSmartPointer<vtkAlgorithm> algorithm;
  std::optional<Shape> wantedShape;  ///< none for a source
  std::vector<Property> properties;
  std::vector<Input> inputs;
  /// Whether it may make a new field, which is NaN where vtkValidPointMask is 0.
  bool makesFields = false;
  /// Whether it has a wind and surfaces, and the properties of sizes, walls and releases.
  bool hasPhysics = false;
};

}  // namespace kinema
