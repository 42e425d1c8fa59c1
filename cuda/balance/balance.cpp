#include "balance/balance.h"

#include "balance/mesh/mesh_geometry.h"
#include "core/algorithms/counts.h"
#include "core/transfers.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

using namespace equations;

constexpr unsigned allPatches = (1U << gridPatchCount) - 1;
constexpr unsigned solidFaces = 1U << gridPatchCount;

std::string adviceOnPlace(const Conditions& conditions, const Condition& line, const Geometry& geometry) {
  const Geometry::Extent bounds = geometry.extent();
  const std::string domain = geometry.grid().mesh ? "mesh" : "grid";
  std::string extent = "The " + domain + " spans";
  for (int w = 0; w < 3; ++w)
    extent += concat(w == 0   ? " "
                     : w == 1 ? ", "
                              : " and ",
                     "xyz"[w], " from ", bounds[w][0], " to ", bounds[w][1]);
  if (line.extent == Extent::At)
    return "The point is outside the " + domain + ", or in a solid. " + extent + ".";
  if (line.extent == Extent::In)
    return concat("It is true at no fluid sample. ", extent, "; a region must hold a ",
                  geometry.volumes().isOnCells ? "cell's centre." : "point.");
  const Conditions::Reads reads = conditions.readBy({line.place});
  if ((reads.places & (1U << inflow | 1U << outflow)) != 0 && !reads.position) {
    return geometry.volumes().hasFlow
               ? "No flow crosses the " + domain + "'s faces that way. Name a face, such as XMin."
               : "There is no velocity. Choose a Velocity, or name a face, such as XMin.";
  }
  if ((reads.places & 1U << walls) != 0 && !reads.position && geometry.volumes().hasFlow)
    return "Flow crosses every face that could be a wall. Name a face, such as YMin, or apply Remove "
           "Divergence with Walls first.";
  if (reads.position)
    return concat("It is true at the centre of no boundary face. ", extent,
                  geometry.grid().mesh
                      ? "; test with <, not ==. A closed surface has no boundary, so write 'in' there."
                      : "; test with <, not ==.");
  if (geometry.grid().mesh) {
    return concat(
        "No boundary face of the mesh lies there: XMin and its kin are the faces in that plane of the ",
        "bounds, and a closed surface has none. Test the coordinates, as in 'on x < 0.1', or hold a ",
        "region, as in 'in x < 0.1'. ", extent, ".");
  }
  return concat("A grid has no faces along an axis that is periodic or one sample thick, nor behind solids. ",
                "For the sides of a thin plate, divide the flux by its thickness and give that as a source.");
}

std::unique_ptr<Geometry> geometryOf(Context& context, const Grid& grid, const BalanceSetup& setup) {
  if (grid.mesh) return std::make_unique<MeshGeometry>(context, grid, setup.capacity, setup.keepsFacesApart);
  return std::make_unique<GridGeometry>(context, grid, setup.placement, setup.capacity);
}

}  // namespace

Balance::Balance(Context& context, const Grid& grid, BalanceSetup setup, Use use)
    : context_(context),
      setup_(std::move(setup)),
      use_(use),
      geometry_(geometryOf(context, grid, setup_)),
      patchesOfLines_(patchesOfLines(setup_.conditions)),
      innerTerms_(setup_.conditions.fields.size()),
      allTerms_(innerTerms_) {
  const Conditions& conditions = setup_.conditions;
  for (int field = 0; field < int(conditions.fields.size()); ++field) {
    std::array<std::vector<Id>, 2> roots;
    for (const Condition& line : conditions.lines) {
      for (int all = line.extent == Extent::On ? 1 : 0; all < 2 && line.field == field; ++all)
        roots[all].insert(roots[all].end(), {line.constant, line.slope, line.place});
    }
    innerReads_.push_back(conditions.readBy(roots[0]));
    allReads_.push_back(conditions.readBy(roots[1]));
  }
  for (const Condition& line : conditions.lines) {
    if (line.isTyped && line.extent != Extent::Everywhere) unmatched_.push_back(&line);
  }
}

void Balance::setMedium(MediumView medium) {
  const MediumView& old = geometry_->medium();
  const bool solidsChange = medium.links != old.links;
  const bool contentChanges = solidsChange || medium.capacity != old.capacity;
  const bool conductionChanges = solidsChange || medium.resistivity.planes != old.resistivity.planes;
  const bool facesChange = conductionChanges || medium.velocity != old.velocity;
  if (solidsChange) shares_.clear();
  if (facesChange) faces_.reset();
  if (contentChanges || conductionChanges) conductances_.reset();
  for (std::size_t field = 0; field < allTerms_.size(); ++field) {
    const bool mapsChange = medium.maps != old.maps;
    if (contentChanges || (mapsChange && innerReads_[field].arrays)) innerTerms_[field] = {};
    if (contentChanges || facesChange || mapsChange) allTerms_[field] = {};
  }
  geometry_->setMedium(std::move(medium));
}

const OuterFaces& Balance::faces() {
  if (faces_) return *faces_;
  const VolumeView& volumes = geometry_->volumes();
  const unsigned patches = patchesOfLines_ | (volumes.hasFlow ? allPatches : 0);
  return faces_.emplace(geometry_->faces(volumes.links != nullptr ? patches : patches & ~solidFaces));
}

ConditionValues Balance::valuesAt(const Moment& moment, double offset) const {
  const MediumView& medium = geometry_->medium();
  std::vector<RealArray> arrays;
  std::size_t map = 0;
  for (const Input& input : setup_.conditions.inputs) {
    const bool isMap = input.kind == Input::Kind::Array && input.inRates;
    for (const std::vector<Buffer>& maps : medium.maps)
      arrays.push_back({isMap ? maps[map].as<void>() : nullptr, medium.isDouble});
    map += isMap ? 1 : 0;
  }
  return {context_, setup_.conditions, std::move(arrays), moment, offset};
}

const std::optional<std::vector<PointShare>>& Balance::sharesOf(const Condition& line) {
  if (shares_.count(&line) == 0)
    shares_[&line] = geometry_->sharesOf({line.point[0], line.point[1], line.point[2]});
  return shares_[&line];
}

Sites Balance::sitesOf(const Condition& line) {
  if (line.extent == Extent::On) return faces().sites;
  if (line.extent != Extent::At) return geometry_->samples();
  std::vector<std::int64_t> samples;
  for (const PointShare& share : sharesOf(line).value_or(std::vector<PointShare>()))
    samples.push_back(share.sample);
  Device& device = context_.device();
  return {std::int64_t(samples.size()),
          device.upload(samples),
          {},
          {},
          [&device, &line, samples](int coordinate) {
            return device.upload(std::vector(samples.size(), line.point[coordinate % 3]));
          }};
}

void Balance::checkPlaces(const Moment& moment, bool mediumChanges) {
  std::vector<const Condition*> left;
  for (const Condition* line : unmatched_) {
    if (line->extent == Extent::At ? sharesOf(*line).has_value()
                                   : valuesAt(moment, 0).matches(*line, sitesOf(*line)))
      continue;
    const Conditions::Reads reads = setup_.conditions.readBy({line->place});
    const bool followsMedium = reads.arrays || reads.followsFlow();
    if (use_ == Use::Steady || (!reads.time && !(mediumChanges && followsMedium)))
      throw errorAt(line->placeBegins, "this place matches nothing. ",
                    adviceOnPlace(setup_.conditions, *line, *geometry_));
    left.push_back(line);
  }
  unmatched_ = std::move(left);
}

std::string Balance::unmatchedPlace() const {
  if (unmatched_.empty()) return "";
  return messageAt(unmatched_.front()->placeBegins, "this place matched nothing at any time in the run. ",
                   "Check it, and the run's times.");
}

bool Balance::serves(const Cached& cached, const Conditions::Reads& reads, const Field& field,
                     const Moment& moment) const {
  const auto isSame = [&](const Moment::Instant& one, const Moment::Instant& other) {
    return (!reads.time || one.time == other.time) && (!reads.arrays || one.weight == other.weight);
  };
  return cached.terms && cached.field.offset == field.offset &&
         cached.field.diffusivity == field.diffusivity && isSame(cached.moment.values, moment.values) &&
         isSame(cached.moment.places, moment.places);
}

std::shared_ptr<const Terms> Balance::termsAt(const Field& field, const Moment& moment) {
  Cached& all = allTerms_[field.index];
  if (serves(all, allReads_[field.index], field, moment)) return all.terms;
  all = {};
  ConditionValues values = valuesAt(moment, field.offset);
  Cached& inner = innerTerms_[field.index];
  if (!serves(inner, innerReads_[field.index], field, moment)) {
    inner = {};
    Terms terms;
    addSources(values, field.index, terms);
    addPointSources(values, field.index, terms);
    addInnerHolds(values, field.index, terms);
    inner = {std::make_shared<const Terms>(std::move(terms)), moment, field};
  }
  Terms terms = *inner.terms;
  addFaces(values, field, terms);
  const bool isSingle = use_ == Use::InTime && !geometry_->medium().isDouble;
  if (terms.summary.isFaulty || (isSingle && std::max(-terms.summary.low, terms.summary.high) > FLT_MAX))
    refuseFaultyLine(values, field.index);
  all = {std::make_shared<const Terms>(std::move(terms)), moment, field};
  return all.terms;
}

void Balance::addSources(ConditionValues& values, int field, Terms& terms) {
  const std::int64_t count = geometry_->grid().count();
  ConditionValues::Exchange sources = values.sources(field, geometry_->samples());
  if (sources.gain.isZero() && sources.loss.isZero()) return;
  for (Coefficient* part : {&sources.gain, &sources.loss}) {
    if (!part->values || use_ == Use::Steady || geometry_->medium().isDouble) continue;
    const Buffer narrow = context_.device().allocate<float>(count);
    forEachItem(context_, count, StoreCoefficient<float>{part->view(), narrow.as<float>()});
    *part = {0, narrow, false};
  }
  terms.gain = sources.gain;
  terms.loss = sources.loss;
  const bool isUniform = !terms.gain.values && !terms.loss.values && !geometry_->medium().capacity;
  terms.sources = geometry_->overRanks(
      reduceItems(context_, isUniform ? 1 : count,
                  SurveySources{geometry_->volumes(), terms.gain.view(), terms.loss.view(), isUniform}));
  terms.summary = terms.sources;
  terms.stiffness = std::max(terms.sources.fastestLoss, terms.sources.fastestGrowth);
}

void Balance::addPointSources(ConditionValues& values, int field, Terms& terms) {
  std::map<std::int64_t, Feed> bySample;
  bool hasAny = false;
  for (const Condition& line : setup_.conditions.lines) {
    if (line.field != field || line.extent != Extent::At) continue;
    hasAny = true;
    const std::vector<PointShare> shares = sharesOf(line).value_or(std::vector<PointShare>());
    ConditionValues::Exchange source = values.valueOf(line, sitesOf(line));
    for (Coefficient* part : {&source.gain, &source.loss}) {
      if (part->values) part->values = readableOnHost(context_.device(), part->values);
    }
    for (std::int64_t n = 0; n < std::int64_t(shares.size()); ++n) {
      Feed& feed = bySample.try_emplace(shares[n].sample, Feed{shares[n].sample, 0, 0, 0}).first->second;
      feed.gain += shares[n].share * source.gain.view()[n];
      feed.loss += shares[n].share * source.loss.view()[n];
    }
  }
  if (!hasAny) return;
  std::vector<Feed> feeds;
  feeds.reserve(bySample.size());
  for (const auto& entry : bySample) feeds.push_back(entry.second);
  terms.pointFeeds = context_.device().upload(feeds);
  const TermSummary found = geometry_->overRanks(reduceItems(
      context_, std::int64_t(feeds.size()), SurveyFeeds{geometry_->volumes(), terms.pointFeeds.as<Feed>()}));
  terms.summary.merge(found);
  terms.stiffness += std::max(found.fastestLoss, found.fastestGrowth);
}

void Balance::addInnerHolds(ConditionValues& values, int field, Terms& terms) {
  const ConditionValues::Rules rules = values.rules(field, Extent::In, geometry_->samples());
  if (rules.line.isZero()) return;
  const std::int64_t samples = geometry_->grid().count();
  Counts counts(context_, samples);
  ListInnerHolds list{geometry_->volumes(), rules.line.view(), rules.gain.view(),
                      counts.data(),        nullptr,           nullptr};
  forEachItem(context_, samples, list);
  const std::int64_t count = counts.scan();
  terms.innerHolds = context_.device().allocate<Hold>(count);
  terms.innerLines = context_.device().allocate<Hold>(count);
  list.holds = terms.innerHolds.as<Hold>();
  list.lines = terms.innerLines.as<Hold>();
  forEachItem(context_, samples, list);
  terms.summary.merge(geometry_->overRanks(reduceItems(context_, count, SurveyHolds{list.holds})));
  terms.summary.hasHolds = true;
}

void Balance::addFaces(ConditionValues& values, const Field& field, Terms& terms) {
  if (!setup_.hasLine(field.index, [](const Condition& line) { return line.extent == Extent::On; })) return;
  Device& device = context_.device();
  const std::int64_t count = faces().sites.count;
  terms.faceRules = values.rules(field.index, Extent::On, faces().sites);
  if (faces().ofFluxes.coordinate && allReads_[field.index].position) {
    ConditionValues::Rules& rules = terms.faceRules;
    const ConditionValues::Rules ofFluxes = values.rules(field.index, Extent::On, faces().ofFluxes);
    const Buffer gains = device.allocate<double>(count);
    forEachItem(context_, count,
                ChooseGains{rules.line.view(), rules.gain.view(), ofFluxes.gain.view(), gains.as<double>()});
    rules = {{{0, gains}, ofFluxes.loss}, rules.line};
    const Coefficient atCentres = values.rules(field.index, Extent::On, faces().ofCentres).gain;
    terms.summary.merge(geometry_->overRanks(
        reduceItems(context_, count, SurveyHeldValues{rules.line.view(), atCentres.view()})));
  }
  const Buffer feeds = device.allocate<Feed>(count);
  const Buffer holds = device.allocate<Hold>(count);
  const Buffer inlets = device.allocate<Inlet>(count);
  const TermSummary found = geometry_->overRanks(reduceItems(
      context_, count,
      CollectFaceTerms{geometry_->volumes(), ruledFaces(field, terms), listIn<Hold>(terms.innerLines),
                       feeds.as<Feed>(), holds.as<Hold>(), inlets.as<Inlet>()}));
  if (found.hasFeeds) terms.faceFeeds = feeds;
  if (found.hasHolds) terms.faceHolds = holds;
  if (found.hasInlets) terms.inlets = inlets;
  terms.summary.merge(found);
  terms.stiffness += std::max(found.fastestLoss, found.fastestGrowth);
}

void Balance::refuseFaultyLine(ConditionValues& values, int field) {
  const bool isSingle = use_ == Use::InTime && !geometry_->medium().isDouble;
  for (const Condition& line : setup_.conditions.lines) {
    if (line.field == field) values.requireFinite(line, sitesOf(line), isSingle ? FLT_MAX : DBL_MAX);
  }
  throw Error("The conditions of '", setup_.conditions.fields[field],
              "' add up to more than can be represented. ",
              isSingle ? "Set Precision to Double, or check their units." : "Check their units.");
}

RuledFaces Balance::ruledFaces(const Field& field, const Terms& terms) {
  const ConditionValues::Rules& rules = terms.faceRules;
  return {listIn<OuterFace>(faces().faces),
          rules.line.view(),
          rules.gain.view(),
          rules.loss.view(),
          field.diffusivity,
          use_ == Use::Steady};
}

template <class Real>
Buffer Balance::initialValues(int field, const std::vector<Buffer>& arrays) {
  std::vector<RealArray> views;
  for (const Buffer& array : arrays) views.insert(views.end(), 2, realArrayOf<Real>(array));
  const Moment start{{setup_.startTime, 0}, {setup_.startTime, 0}};
  const Coefficient found =
      ConditionValues(context_, setup_.conditions, views, start).initialValue(field, geometry_->samples());
  Buffer values = context_.device().allocate<Real>(geometry_->grid().count());
  forEachItem(context_, geometry_->grid().count(), StoreCoefficient<Real>{found.view(), values.as<Real>()});
  return values;
}

template <class Real>
void Balance::hold(const Terms& terms, Real* values) const {
  for (const Buffer& holds : terms.holds())
    forEachItem(context_, listIn<Hold>(holds).count, WriteHolds<Real>{holds.as<Hold>(), values});
}

const ConductanceRange& Balance::conductances() {
  if (conductances_) return *conductances_;
  SurveyConductances survey{geometry_->volumes(), 1};
  survey.volumes.hasFlow = false;
  return conductances_.emplace(
      geometry_->overRanks(reduceItems(context_, geometry_->grid().count(), survey)));
}

FieldBalance Balance::balanceOf(const Solution& solution) {
  const Terms& terms = *solution.terms;
  return {geometry_->volumes(),
          ruledFaces(solution.field, terms),
          solution.values,
          terms.gain.view(),
          terms.loss.view(),
          listIn<Feed>(terms.pointFeeds),
          listIn<Feed>(terms.faceFeeds),
          listIn<Hold>(terms.faceHolds),
          listIn<Hold>(terms.innerHolds),
          solution.earlier->faceHolds.as<Hold>(),
          solution.earlier->innerHolds.as<Hold>(),
          solution.lapse > 0 ? 1 / solution.lapse : 0,
          solution.field.offset,
          solution.ownDiffusivity,
          solution.ownRate};
}

PatchFluxes Balance::patchFluxes(const Solution& solution) {
  SumPatchFluxes sum{balanceOf(solution), 0, geometry_->patchCount()};
  PatchFluxes fluxes;
  for (; sum.firstPatch <= sum.rest; sum.firstPatch += PatchSums::most) {
    const PatchSums sums = geometry_->overRanks(
        reduceItems(context_, sum.field.rules.faces.count + sum.field.innerHolds.count, sum));
    fluxes.entering.insert(fluxes.entering.end(), sums.entering, sums.entering + PatchSums::most);
    fluxes.magnitude = sums.magnitude;
  }
  fluxes.entering.resize(sum.rest + 1);
  return fluxes;
}

template <class Real>
std::array<Buffer, 3> Balance::diffusiveFluxOnMesh(const Solution& solution, bool& overflows) {
  Device& device = context_.device();
  const MeshGeometry& mesh = asMesh(*geometry_);
  const std::int64_t count = mesh.grid().count();
  const FieldBalance field = balanceOf(solution);
  const Buffer entering = device.allocate<double>(field.rules.faces.count + 1);
  forEachItem(context_, 1, FillItems<double>{entering.as<double>() + field.rules.faces.count, 0});
  forEachItem(context_, field.rules.faces.count, FindFaceFluxes{field, entering.as<double>()}, {32});
  const Buffer values = device.allocate<double>(count);
  forEachItem(context_, count, StoreCoefficient<double>{solution.values, values.as<double>()});
  Context host = hostContextOf(context_);
  std::array<Buffer, 3> components = diffusiveFluxOf(
      host, volumesOf(mesh.grid()), mesh.material(), mesh.conductances(), solution.field.diffusivity,
      readableOnHost(device, values).as<double>(), readableOnHost(device, entering).as<double>());
  for (Buffer& component : components) {
    const double* wide = component.as<double>();
    overflows =
        overflows || std::any_of(wide, wide + count, [](double value) { return !isFinite(Real(value)); });
    component = uploadEach<Real>(device, count, [&](std::int64_t n) { return Real(wide[n]); });
  }
  return components;
}

template <class Real>
std::array<Buffer, 3> Balance::diffusiveFlux(const Solution& solution) {
  const std::int64_t count = geometry_->grid().count();
  std::array<Buffer, 3> components;
  bool overflows = false;
  if (geometry_->grid().mesh) {
    components = diffusiveFluxOnMesh<Real>(solution, overflows);
  } else {
    const Buffer flag = context_.device().upload(std::vector<std::uint32_t>(1));
    AddBoundaryFlux<Real> flux{{balanceOf(solution), {}, {}, flag.as<std::uint32_t>()}};
    for (int a = 0; a < 3; ++a) {
      components[a] = context_.device().allocate<Real>(count);
      flux.components[a] = components[a].as<Real>();
      flux.directions[a] = unitVector(setup_.placement.step[a]);
    }
    forEachItem(context_, count, static_cast<const FindInnerFlux<Real>&>(flux), {32});
    forEachItem(context_, flux.field.rules.faces.count, flux, {32});
    overflows = readCount(context_, flux.overflows) != 0;
  }
  if (context_.ranks().any(overflows)) {
    throw Error(
        "The flux of '", setup_.conditions.fields[solution.field.index], "' is too large to represent. ",
        sizeof(Real) == 4 ? "Set Precision to Double, or check" : "Check", " the units of the diffusivity.");
  }
  return components;
}

template Buffer Balance::initialValues<float>(int, const std::vector<Buffer>&);
template Buffer Balance::initialValues<double>(int, const std::vector<Buffer>&);
template void Balance::hold(const Terms&, float*) const;
template void Balance::hold(const Terms&, double*) const;
template std::array<Buffer, 3> Balance::diffusiveFlux<float>(const Solution&);
template std::array<Buffer, 3> Balance::diffusiveFlux<double>(const Solution&);

}  // namespace kinema
