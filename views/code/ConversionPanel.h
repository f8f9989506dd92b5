// IREE's flow ops beside the stream ops that they became.
#pragma once

#include "views/code/CodePanel.h"

namespace bufscope {

class ProseView;

class ConversionPanel : public CodePanel {
  Q_OBJECT

public:
  ConversionPanel(Session &session, Selection &selection);

  void setWrapping(bool wraps) override;

protected:
  void refresh() override;
  void reset() override;

private:
  struct Sides {
    Shared<Conversion> conversion;
    Shared<Listing> flow;
    Shared<Listing> stream;
    /// For each op of either side that has one, its entry.
    std::map<std::pair<StateId, OpId>, const Conversion::Entry *> entries;
  };

  static Result<Sides> load(const Facts &facts, StepId until);
  void showNote(const QString &note);
  /// The entry of `op`, or of the nearest op around it.
  const Conversion::Entry *entryOf(const Listing &side, OpId op) const;
  void follow();
  void present(const Conversion::Entry *entry, const CodeView *clicked);
  void decorate(const Listing &side, int line, const Colours &colours, LineDecor &decor) const;

  CodeView *streamView;
  ProseView *page;
  Sides shown;
  const Conversion::Entry *current = nullptr;
  StepId asked;
  Latest asking;
};

} // namespace bufscope
