// The values that overrule a model's constants, while its texts are being edited.
#pragma once

#include <QStringList>
#include <vector>

#include "equations/parameters.h"
#include "model_texts.h"

namespace kinema {

/// A value holds only for the preset and the definition that it was given for. So another preset starts from
/// its own constants, and an edit of the text is never masked. Both can be taken back, which brings the value
/// back.
class ParameterList {
public:
  struct Row {
    QString name;
    QString given;       ///< empty if the text's value holds
    double value;        ///< in force; NaN if it is not known
    QString definition;  ///< as it is typed, with its comment; empty if there is none
    bool isConstant;     ///< false for a given name that the texts do not have
  };

  /// After an edit. A text that does not parse keeps its constants, since it is likely to be half typed.
  void follow(const ModelTexts& texts, const equations::Surroundings& surroundings);
  /// Makes `words`, which are names and values in turn, all that hold for the present texts.
  void setWords(const QStringList& words);
  QStringList words() const;
  /// An empty value puts back the text's own.
  void set(const QString& name, const QString& value);
  std::vector<Row> rows() const;

private:
  struct Given {
    QString name;
    QString value;
    int preset;
    QString meaning;
  };

  /// Changes when the definition of `name` does, but not with its spaces or its comment.
  QString meaningOf(const QString& name) const;
  QString definitionOf(const equations::Constant& constant) const;
  bool belongsHere(const Given& given) const;
  bool holds(const Given& given) const {
    return belongsHere(given) && given.meaning == meaningOf(given.name);
  }
  Given givenNow(const QString& name, const QString& value) const;
  bool read(const ModelTexts& texts);
  std::vector<equations::Constant> constantsWithValues() const;

  std::vector<Given> given_;
  ModelTexts texts_;  ///< the latest that parsed
  QStringList equationLines_;
  QStringList conditionLines_;
  equations::Surroundings surroundings_;
  std::vector<equations::Constant> constants_;
};

}  // namespace kinema
