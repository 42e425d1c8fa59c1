#include "numbered_editor.h"

#include <QFontDatabase>
#include <QPainter>
#include <QTextBlock>

namespace kinema {

NumberedEditor::NumberedEditor(QWidget* parent) : QPlainTextEdit(parent), margin_(new QWidget(this)) {
  setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  setTabChangesFocus(true);
  margin_->setObjectName("LineNumbers");
  margin_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, [this] { fitMargin(); });
  connect(this, &QPlainTextEdit::updateRequest, margin_, [this] { margin_->update(); });
  fitMargin();
}

void NumberedEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  fitMargin();
}

bool NumberedEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != margin_ || event->type() != QEvent::Paint)
    return QPlainTextEdit::eventFilter(watched, event);
  paintNumbers();
  return true;
}

void NumberedEditor::fitMargin() {
  const int width = fontMetrics().horizontalAdvance(QString::number(std::max(10, blockCount())) + "0");
  if (viewportMargins().left() != width) setViewportMargins(width, 0, 0, 0);
  margin_->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void NumberedEditor::paintNumbers() {
  QPainter painter(margin_);
  painter.fillRect(margin_->rect(), palette().window());
  painter.setPen(palette().color(QPalette::WindowText));
  for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
    const int top = qRound(blockBoundingGeometry(line).translated(contentOffset()).top());
    if (top > margin_->height()) break;
    painter.drawText(0, top, margin_->width() - 3, fontMetrics().height(), Qt::AlignRight,
                     QString::number(line.blockNumber() + 1));
  }
}

}  // namespace kinema
