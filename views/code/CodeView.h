// A view of MLIR text. It lays out only the lines on screen, so showing a text takes the
// same time whatever its size, which QPlainTextEdit cannot offer.
#pragma once

#include "core/graph/Colours.h"
#include "core/model/Listing.h"

#include <QAbstractScrollArea>

#include <functional>
#include <memory>

namespace bufscope {

/// What is painted on a line besides its text.
struct LineDecor {
  struct Box {
    int column = 0;
    int length = 0;
    QColor colour;
    bool outlined = false;
  };
  QColor tint;
  std::vector<Box> boxes;
  QString gutter;
  /// Stays in view at the right edge.
  QString tag;
  QColor tagColour;
};

struct TextPoint {
  int row = 0;
  int column = 0;
  auto operator<=>(const TextPoint &) const = default;
};

class CodeView : public QAbstractScrollArea {
  Q_OBJECT

public:
  using Decorator = std::function<void(int row, int line, const Colours &, LineDecor &)>;

  explicit CodeView(const QString &name);

  /// `rows` are the lines to show, with -1 for a gap. If empty, all lines are shown.
  void setText(std::shared_ptr<const Lines> lines, std::vector<int> rows = {});
  void setPlaceholder(const QString &text);
  void setDecorator(Decorator given) { decorator = std::move(given); }

  /// Breaks long lines at the right edge. One that is very long still scrolls sideways.
  void setWrapping(bool wraps);
  /// Makes each row as high as the same row of `other`, so that the two stay side by side.
  void alignWith(const CodeView *other) { partner = other; }

  int rowCount() const;
  /// -1 for a gap, or for a line that is not shown.
  int lineAt(int row) const;
  int rowOf(int line) const;
  QString textAt(int row) const;
  TextPoint caret() const { return cursor; }
  /// Moves the caret, and scrolls if it is not in view. With `keepHeight`, scrolls so that the
  /// caret stays where it was on screen.
  void reveal(TextPoint point, bool keepHeight = false);
  /// Scrolls so that both rows are in view, if they fit.
  void frame(int firstRow, int lastRow);
  QPoint pixelOf(TextPoint point) const;

  /// Marks the matches, and returns how many there are.
  int find(const QString &text);
  void showMatch(int index);

Q_SIGNALS:
  /// By the user's mouse or keys.
  void caretMoved(int line, int column);
  void activated(int line, int column);
  void hovered(int line, int column);

protected:
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

  /// The earlier end first. Both are the caret if nothing is selected.
  std::pair<TextPoint, TextPoint> selectedRange() const { return std::minmax(anchor, cursor); }
  /// Scrolls no further than it must, and tells nobody.
  void placeCaret(TextPoint point);

private:
  /// With no selection, the line of the caret.
  QString selectedText() const;
  double characterWidth() const;
  int lineHeight() const;
  int gutterWidth() const;
  /// How one row is broken into strips that fit the width.
  struct Strips {
    int count = 1;
    /// The column at the left edge of the first strip, and the columns in each.
    int firstColumn = 0;
    int columns = 0;

    /// Strips after the first are indented by this many columns.
    static constexpr int hang = 8;
    int stride() const { return columns - hang; }
    int room() const { return (count * stride()) + hang; }
  };
  Strips stripsOf(int row) const;
  int stripColumns() const;
  int stripsNeeded(int row) const;
  /// How many rows fit, going down from `row`, or going up from it.
  int rowsFitting(int row, int direction) const;
  int visibleRows() const;
  double textLeft() const { return gutterWidth() + 4; }
  TextPoint pointAt(QPoint pixel) const;
  void moveCaret(TextPoint point, bool extend);
  /// One character or one word to the left or right of the caret.
  TextPoint besideCaret(int direction, bool byWord) const;
  void scrollSideways();
  void updateRanges();
  int paintRow(QPainter &painter, int row, int top, const Colours &colours);
  void paintStrip(QPainter &painter, QRectF band, int row, int firstColumn, int columns,
                  const LineDecor &decor, const Colours &colours) const;
  void paintMargins(QPainter &painter, QRectF band, const LineDecor &decor,
                    const Colours &colours) const;

  std::shared_ptr<const Lines> lines;
  std::vector<int> rows;
  QString placeholder;
  Decorator decorator;
  TextPoint cursor;
  TextPoint anchor;
  std::vector<TextPoint> matches;
  int matchLength = 0;
  /// How far, in columns, the lines painted so far reach beyond their strips.
  int overhang = 0;
  bool wrapping = false;
  const CodeView *partner = nullptr;
};

} // namespace bufscope
