#include "views/code/CodeView.h"

#include "views/code/Syntax.h"
#include "views/common/Panel.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextBoundaryFinder>

namespace bufscope {
namespace {

constexpr int gutterCharacters = 6;
constexpr int mostStrips = 5;

/// In UTF-16, as a `QString` counts them.
int columnsOf(std::string_view text) {
  int columns = 0;
  for (const unsigned char byte : text)
    columns += ((byte & 0xC0U) != 0x80U ? 1 : 0) + (byte >= 0xF0U ? 1 : 0);
  return columns;
}

QColor colourOf(Token::Kind kind, const Colours &colours) {
  switch (kind) {
  case Token::Kind::Op:
    return colours.hue(2);
  case Token::Kind::Value:
    return colours.accent;
  case Token::Kind::Symbol:
  case Token::Kind::Literal:
    return colours.caution;
  case Token::Kind::Type:
    return colours.good;
  case Token::Kind::Alias:
  case Token::Kind::Comment:
    return colours.faint;
  case Token::Kind::Plain:
    break;
  }
  return colours.ink;
}

} // namespace

CodeView::CodeView(const QString &name) {
  setObjectName(name);
  setAccessibleName(name);
  setFont(codeFont());
  viewport()->setMouseTracking(true);
  viewport()->setCursor(Qt::IBeamCursor);
  horizontalScrollBar()->setSingleStep(4);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void CodeView::setText(std::shared_ptr<const Lines> text, std::vector<int> shown) {
  lines = std::move(text);
  rows = std::move(shown);
  anchor = cursor = {std::clamp(cursor.row, 0, std::max(0, rowCount() - 1)), 0};
  matches.clear();
  updateRanges();
  viewport()->update();
}

void CodeView::setPlaceholder(const QString &text) {
  placeholder = text;
  setText(nullptr);
}

int CodeView::rowCount() const {
  if (!lines)
    return 0;
  return rows.empty() ? lines->count() : static_cast<int>(rows.size());
}

int CodeView::lineAt(int row) const {
  if (row < 0 || row >= rowCount())
    return -1;
  return rows.empty() ? row : rows[row];
}

int CodeView::rowOf(int line) const {
  if (rows.empty())
    return line;
  const auto found = std::ranges::find(rows, line);
  return found == rows.end() ? -1 : static_cast<int>(found - rows.begin());
}

QString CodeView::textAt(int row) const {
  return lines ? qt((*lines)[lineAt(row)]).replace('\t', ' ') : QString();
}

double CodeView::characterWidth() const { return QFontMetricsF(font()).horizontalAdvance('x'); }
int CodeView::lineHeight() const { return fontMetrics().height() + 2; }
int CodeView::gutterWidth() const { return qCeil(characterWidth() * gutterCharacters) + 4; }

void CodeView::setWrapping(bool wraps) {
  wrapping = wraps;
  overhang = 0;
  updateRanges();
  viewport()->update();
}

int CodeView::stripColumns() const {
  return std::max(16, qFloor((viewport()->width() - textLeft()) / characterWidth()));
}

int CodeView::stripsNeeded(int row) const {
  auto length = static_cast<int>(lines ? (*lines)[lineAt(row)].size() : 0);
  // A tag gets room of its own, so that it covers no code.
  if (LineDecor decor; wrapping && decorator && length > 0) {
    decorator(row, lineAt(row), Colours(palette()), decor);
    length += decor.tag.isEmpty() ? 0 : static_cast<int>(decor.tag.size()) + 2;
  }
  const int stride = stripColumns() - Strips::hang;
  return std::max(1, (length - Strips::hang + stride - 1) / stride);
}

CodeView::Strips CodeView::stripsOf(int row) const {
  const int needed = stripsNeeded(row);
  const int count =
      wrapping ? std::min(std::max(needed, partner ? partner->stripsNeeded(row) : 1), mostStrips)
               : 1;
  return {count, count < needed || !wrapping ? horizontalScrollBar()->value() : 0, stripColumns()};
}

int CodeView::rowsFitting(int row, int direction) const {
  int count = 0;
  for (int room = viewport()->height() / lineHeight(); (room -= stripsOf(row).count) >= 0;
       row += direction)
    ++count;
  return std::max(1, count);
}

int CodeView::visibleRows() const { return rowsFitting(verticalScrollBar()->value(), 1); }

QPoint CodeView::pixelOf(TextPoint point) const {
  const Strips strips = stripsOf(point.row);
  const int column = point.column - strips.firstColumn;
  int strip = std::clamp((column - Strips::hang) / strips.stride(), 0, strips.count - 1);
  const double x = textLeft() + ((column - (strip * strips.stride()) + 0.3) * characterWidth());
  for (int row = verticalScrollBar()->value(); row < point.row; ++row)
    strip += stripsOf(row).count;
  return {qRound(x), (strip * lineHeight()) + (lineHeight() / 2)};
}

TextPoint CodeView::pointAt(QPoint pixel) const {
  int row = verticalScrollBar()->value() - (pixel.y() < 0 ? 1 : 0);
  int strip = std::max(0, pixel.y()) / lineHeight();
  for (; strip >= stripsOf(row).count; ++row)
    strip -= stripsOf(row).count;
  const Strips strips = stripsOf(row);
  return {row, strips.firstColumn + (strip * strips.stride()) +
                   std::max(strip > 0 ? Strips::hang : 0,
                            qRound((pixel.x() - textLeft()) / characterWidth()))};
}

void CodeView::updateRanges() {
  verticalScrollBar()->setRange(0, std::max(0, rowCount() - rowsFitting(rowCount() - 1, -1)));
  verticalScrollBar()->setPageStep(visibleRows());
  horizontalScrollBar()->setRange(0, overhang > 0 ? overhang + 20 : 0);
  horizontalScrollBar()->setPageStep(stripsOf(0).columns);
}

void CodeView::resizeEvent(QResizeEvent * /*event*/) {
  overhang = 0;
  updateRanges();
}

void CodeView::reveal(TextPoint point, bool keepHeight) {
  if (point.row < 0)
    return;
  QScrollBar *bar = verticalScrollBar();
  const int height = cursor.row - bar->value();
  if (keepHeight && height > 0 && height < visibleRows())
    bar->setValue(point.row - height);
  if (point.row < bar->value() || point.row >= bar->value() + visibleRows())
    bar->setValue(point.row - (rowsFitting(point.row, -1) / 3));
  anchor = cursor = point;
  scrollSideways();
  viewport()->update();
}

void CodeView::frame(int firstRow, int lastRow) {
  const int top = verticalScrollBar()->value();
  const int spare = rowsFitting(lastRow, -1) - (lastRow - firstRow + 1);
  if (firstRow >= 0 && spare >= 0 && (firstRow < top || lastRow >= top + visibleRows()))
    verticalScrollBar()->setValue(firstRow - (spare / 2));
}

void CodeView::scrollSideways() {
  const Strips strips = stripsOf(cursor.row);
  const int room = strips.room();
  if (cursor.column >= strips.firstColumn && cursor.column <= strips.firstColumn + room)
    return;
  overhang = std::max(overhang, cursor.column - (room / 2));
  updateRanges();
  horizontalScrollBar()->setValue(cursor.column - (room / 2));
}

int CodeView::find(const QString &text) {
  const std::string wanted = text.toStdString();
  matches.clear();
  matchLength = static_cast<int>(text.size());
  for (int row = 0; row < rowCount() && !wanted.empty(); ++row) {
    const std::string_view line = (*lines)[lineAt(row)];
    std::size_t counted = 0;
    int column = 0;
    for (std::size_t at = line.find(wanted); at != std::string_view::npos;
         at = line.find(wanted, at + wanted.size())) {
      column += columnsOf(line.substr(counted, at - counted));
      counted = at;
      matches.push_back({row, column});
    }
  }
  viewport()->update();
  return static_cast<int>(matches.size());
}

void CodeView::showMatch(int index) {
  if (std::cmp_greater_equal(index, matches.size()))
    return;
  reveal(matches[index]);
  cursor.column += matchLength;
}

void CodeView::paintEvent(QPaintEvent * /*event*/) {
  const Colours colours(palette());
  QPainter painter(viewport());
  if (!lines) {
    painter.setPen(colours.faint);
    painter.setFont(QGuiApplication::font());
    painter.drawText(viewport()->rect().adjusted(20, 20, -20, -20),
                     Qt::AlignCenter | Qt::TextWordWrap, placeholder);
    return;
  }
  const int knownOverhang = overhang;
  painter.fillRect(0, 0, gutterWidth(), viewport()->height(), colours.wash(colours.faint, 0.08));
  for (int row = verticalScrollBar()->value(), top = 0;
       row < rowCount() && top < viewport()->height(); ++row)
    top = paintRow(painter, row, top, colours);
  if (overhang != knownOverhang)
    updateRanges();
}

/// Returns the top of the next row.
int CodeView::paintRow(QPainter &painter, int row, int top, const Colours &colours) {
  const Strips strips = stripsOf(row);
  overhang = std::max(overhang, static_cast<int>((*lines)[lineAt(row)].size()) - strips.room());
  LineDecor decor;
  if (decorator)
    decorator(row, lineAt(row), colours, decor);
  const QRectF whole(0, top, viewport()->width(), strips.count * lineHeight());
  if (decor.tint.isValid())
    painter.fillRect(whole, decor.tint);
  for (int strip = 0; strip < strips.count; ++strip) {
    const int indent = strip > 0 ? Strips::hang : 0;
    const int columns = strips.columns - indent;
    paintStrip(painter,
               {textLeft() + (indent * characterWidth()), whole.top() + (strip * lineHeight()),
                columns * characterWidth(), 1.0 * lineHeight()},
               row, strips.firstColumn + (strip * strips.stride()) + indent, columns, decor,
               colours);
  }
  paintMargins(painter, whole, decor, colours);
  return qRound(whole.bottom());
}

void CodeView::paintStrip(QPainter &painter, QRectF band, int row, int firstColumn, int columns,
                          const LineDecor &decor, const Colours &colours) const {
  auto span = [&](int column, int length) {
    return QRectF(band.left() + ((column - firstColumn) * characterWidth()), band.top(),
                  length * characterWidth(), band.height());
  };
  const QString text = textAt(row);
  const auto length = static_cast<int>(text.size());
  painter.setClipRect(band.adjusted(-2, 0, 2, 0));
  for (const LineDecor::Box &box : decor.boxes) {
    painter.setPen(box.outlined ? QPen(box.colour) : QPen(Qt::NoPen));
    painter.setBrush(colours.wash(box.colour, 0.25));
    painter.drawRect(span(box.column, box.length).adjusted(-1, 0.5, 1, -1));
  }
  for (const TextPoint match : std::ranges::equal_range(matches, row, {}, &TextPoint::row))
    painter.fillRect(span(match.column, matchLength), colours.wash({0xf5, 0xc2, 0x11}, 0.5));
  if (const auto [first, last] = std::minmax(anchor, cursor);
      first != last && row >= first.row && row <= last.row) {
    const int start = row == first.row ? first.column : 0;
    painter.fillRect(span(start, (row == last.row ? last.column : length + 1) - start),
                     colours.wash(colours.accent, 0.35));
  }
  const int endColumn = std::min(length, firstColumn + columns);
  for (const Token &token : tokenize(QStringView(text).left(endColumn + 32))) {
    const int start = std::max(token.start, firstColumn);
    const int end = std::min(token.start + token.length, endColumn);
    if (start >= end)
      continue;
    painter.setPen(colourOf(token.kind, colours));
    painter.drawText(span(start, 0).topLeft() + QPointF(0, 1 + fontMetrics().ascent()),
                     text.mid(start, end - start));
  }
  if (row == cursor.row && hasFocus())
    painter.fillRect(span(cursor.column, 0).adjusted(0, 0, 1, 0), colours.ink);
  painter.setClipping(false);
}

void CodeView::paintMargins(QPainter &painter, QRectF band, const LineDecor &decor,
                            const Colours &colours) const {
  const QRectF gutter(0, band.top(), gutterWidth(), band.height());
  painter.fillRect(gutter, colours.wash(colours.faint, 0.08));
  painter.setPen(colours.faint);
  painter.drawText(gutter.adjusted(0, 1, -5, 0), Qt::AlignRight | Qt::AlignTop, decor.gutter);
  if (decor.tag.isEmpty())
    return;
  const double width = (static_cast<double>(decor.tag.size()) * characterWidth()) + 12;
  const QRectF tag(band.right() - width, band.bottom() - lineHeight(), width, lineHeight() - 1);
  painter.fillRect(tag, decor.tagColour);
  painter.setPen(colours.paper);
  painter.drawText(tag, Qt::AlignCenter, decor.tag);
}

void CodeView::moveCaret(TextPoint point, bool extend) {
  if (rowCount() == 0)
    return;
  cursor.row = std::clamp(point.row, 0, rowCount() - 1);
  cursor.column = std::clamp(point.column, 0, static_cast<int>(textAt(cursor.row).size()));
  QScrollBar *bar = verticalScrollBar();
  bar->setValue(std::clamp(bar->value(), cursor.row - rowsFitting(cursor.row, -1) + 1, cursor.row));
  viewport()->update();
  if (extend)
    return;
  anchor = cursor;
  Q_EMIT caretMoved(lineAt(cursor.row), cursor.column);
}

void CodeView::placeCaret(TextPoint point) {
  moveCaret(point, /*extend=*/true);
  anchor = cursor;
  scrollSideways();
}

TextPoint CodeView::besideCaret(int direction, bool byWord) const {
  const QString text = textAt(cursor.row);
  QTextBoundaryFinder finder(byWord ? QTextBoundaryFinder::Word : QTextBoundaryFinder::Grapheme,
                             text);
  finder.setPosition(cursor.column);
  const auto column = direction < 0 ? finder.toPreviousBoundary() : finder.toNextBoundary();
  if (column >= 0)
    return {cursor.row, static_cast<int>(column)};
  const int row = cursor.row + direction;
  if (row < 0 || row >= rowCount())
    return cursor;
  return {row, direction < 0 ? std::numeric_limits<int>::max() : 0};
}

void CodeView::mousePressEvent(QMouseEvent *event) {
  if (event->button() == Qt::LeftButton || (event->button() == Qt::RightButton && anchor == cursor))
    moveCaret(pointAt(event->pos()), event->modifiers().testFlag(Qt::ShiftModifier));
  else
    event->ignore();
}

void CodeView::mouseMoveEvent(QMouseEvent *event) {
  const TextPoint point = pointAt(event->pos());
  if (event->buttons().testFlag(Qt::LeftButton))
    moveCaret(point, /*extend=*/true);
  else
    Q_EMIT hovered(lineAt(point.row), point.column);
}

void CodeView::mouseDoubleClickEvent(QMouseEvent *event) {
  moveCaret(pointAt(event->pos()), /*extend=*/false);
  Q_EMIT activated(lineAt(cursor.row), cursor.column);
}

void CodeView::keyPressEvent(QKeyEvent *event) {
  const TextPoint end{rowCount() - 1, std::numeric_limits<int>::max()};
  const bool isFar = event->modifiers().testFlag(Qt::ControlModifier);
  const auto [row, column] = cursor;
  const std::map<int, TextPoint> targets = {{Qt::Key_Up, {row - 1, column}},
                                            {Qt::Key_Down, {row + 1, column}},
                                            {Qt::Key_Left, besideCaret(-1, isFar)},
                                            {Qt::Key_Right, besideCaret(1, isFar)},
                                            {Qt::Key_PageUp, {row - visibleRows(), column}},
                                            {Qt::Key_PageDown, {row + visibleRows(), column}},
                                            {Qt::Key_Home, {isFar ? 0 : row, 0}},
                                            {Qt::Key_End, {isFar ? end.row : row, end.column}}};
  if (const auto target = targets.find(event->key()); target != targets.end()) {
    moveCaret(target->second, event->modifiers().testFlag(Qt::ShiftModifier));
    scrollSideways();
  } else if (event->matches(QKeySequence::Copy)) {
    QGuiApplication::clipboard()->setText(selectedText());
  } else if (event->matches(QKeySequence::SelectAll) && rowCount() > 0) {
    anchor = {};
    cursor = {end.row, static_cast<int>(textAt(end.row).size())};
    viewport()->update();
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    Q_EMIT activated(lineAt(row), column);
  } else {
    QAbstractScrollArea::keyPressEvent(event);
  }
}

QString CodeView::selectedText() const {
  const auto [first, last] = std::minmax(anchor, cursor);
  if (first == last)
    return textAt(cursor.row);
  QStringList parts;
  for (int row = first.row; row <= last.row; ++row)
    if (lineAt(row) >= 0)
      parts << textAt(row)
                   .left(row == last.row ? last.column : -1)
                   .mid(row == first.row ? first.column : 0);
  return parts.join('\n');
}

} // namespace bufscope
