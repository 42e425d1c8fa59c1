#pragma once

#include <QPlainTextEdit>

namespace kinema {

/// A plain editor with each line's number in a margin, since error messages give it.
class NumberedEditor final : public QPlainTextEdit {
public:
  explicit NumberedEditor(QWidget* parent);

protected:
  void resizeEvent(QResizeEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void fitMargin();
  void paintNumbers();

  QWidget* margin_;
};

}  // namespace kinema
