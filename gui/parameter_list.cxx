#include "parameter_list.h"

#include <QRegularExpression>
#include <algorithm>
#include <limits>
#include <map>

namespace kinema {
namespace {

using equations::Constant;

constexpr int anyPreset = -1;

std::string keyOf(const QString& name) {
  return equations::parameterKey(name.toStdString());
}

std::string keyOf(const Constant& constant) {
  return equations::withoutLookAlikes(constant.name.text);
}

bool isInConditions(const Constant& constant) {
  return std::string_view(constant.name.where.property) == "Conditions";
}

}  // namespace

bool ParameterList::read(const ModelTexts& texts) {
  try {
    constants_ =
        equations::constantsOf(texts.equations.toStdString(), texts.conditions.toStdString(), surroundings_);
  } catch (const Error&) {
    return false;  // Apply reports it
  }
  static const QRegularExpression lineEnd("\r\n|\r|\n");
  texts_ = texts;
  equationLines_ = texts.equations.split(lineEnd);
  conditionLines_ = texts.conditions.split(lineEnd);
  return true;
}

void ParameterList::follow(const ModelTexts& texts, const equations::Surroundings& surroundings) {
  surroundings_ = surroundings;
  const QString earlier = texts.preset == texts_.preset ? texts_.equations : QString();
  // An earlier text may fail too, if the input has lost an array. The empty text never does.
  for (const QString& equations : {texts.equations, earlier, QString()}) {
    for (const QString& conditions : {texts.conditions, texts_.conditions, QString()}) {
      if (read({texts.preset, equations, conditions})) return;
    }
  }
}

QString ParameterList::definitionOf(const Constant& constant) const {
  if (!constant.isDefined) return {};
  const equations::Position& where = constant.name.where;
  static const QRegularExpression rightSide("[=≔]([^;#]*(#.*)?)");
  const QString line = (isInConditions(constant) ? conditionLines_ : equationLines_).value(where.line - 1);
  return rightSide.match(line, where.column - 1).captured(1).simplified();
}

QString ParameterList::meaningOf(const QString& name) const {
  const std::string key = keyOf(name);
  QString meaning;
  for (const Constant& constant : constants_) {
    if (keyOf(constant) == key) meaning += definitionOf(constant).section('#', 0, 0).remove(' ') + ';';
  }
  return meaning;
}

bool ParameterList::belongsHere(const Given& given) const {
  return given.preset == anyPreset || given.preset == texts_.preset;
}

ParameterList::Given ParameterList::givenNow(const QString& name, const QString& value) const {
  const std::string key = keyOf(name);
  const auto first = std::find_if(constants_.begin(), constants_.end(),
                                  [&](const Constant& constant) { return keyOf(constant) == key; });
  const bool isOnlyInConditions = first != constants_.end() && isInConditions(*first);
  return {name, value, isOnlyInConditions ? anyPreset : texts_.preset, meaningOf(name)};
}

void ParameterList::setWords(const QStringList& words) {
  given_.erase(
      std::remove_if(given_.begin(), given_.end(), [&](const Given& given) { return belongsHere(given); }),
      given_.end());
  for (int n = 0; n + 1 < words.size(); n += 2) given_.push_back(givenNow(words[n], words[n + 1]));
}

QStringList ParameterList::words() const {
  QStringList words;
  for (const Given& given : given_) {
    if (holds(given)) words << given.name << given.value;
  }
  return words;
}

void ParameterList::set(const QString& name, const QString& value) {
  const auto isSame = [&](const Given& given) {
    return belongsHere(given) && keyOf(given.name) == keyOf(name);
  };
  // The row keeps its place, which an animation track may count on.
  auto row = std::find_if(given_.begin(), given_.end(), isSame);
  if (!value.isEmpty()) {
    row = given_.insert(row, givenNow(name, value));
    ++row;
  }
  given_.erase(std::remove_if(row, given_.end(), isSame), given_.end());
}

std::vector<Constant> ParameterList::constantsWithValues() const {
  equations::Surroundings surroundings = surroundings_;
  for (const Given& given : given_) {
    if (!holds(given)) continue;
    try {
      for (const equations::Parameter& parameter :
           equations::parseParameters({{given.name.toStdString(), given.value.toStdString()}}))
        surroundings.parameters.push_back(parameter);
    } catch (const Error&) {
      surroundings.parameters.push_back({keyOf(given.name), std::numeric_limits<double>::quiet_NaN()});
    }
  }
  return equations::constantsOf(texts_.equations.toStdString(), texts_.conditions.toStdString(),
                                surroundings);
}

std::vector<ParameterList::Row> ParameterList::rows() const {
  std::map<std::string, const Given*> holding;
  for (const Given& given : given_) {
    if (holds(given)) holding.try_emplace(keyOf(given.name), &given);
  }
  std::vector<Row> rows;
  for (const Constant& constant : constantsWithValues()) {
    const auto given = holding.find(keyOf(constant));
    if (constant.mayBePatch && given == holding.end()) continue;
    rows.push_back({QString::fromStdString(constant.name.text),
                    given != holding.end() ? given->second->value : "", constant.value,
                    definitionOf(constant), true});
  }
  for (const auto& [key, given] : holding) {
    if (!key.empty() && given->meaning.isEmpty())
      rows.push_back({given->name, given->value, std::numeric_limits<double>::quiet_NaN(), {}, false});
  }
  return rows;
}

}  // namespace kinema
