#include "views/fixes/DiffPreview.h"

#include <charconv>

namespace bufscope {

DiffPreview::DiffPreview() : CodeView(tr("Preview")) {
  setWrapping(true);
  setDecorator([this](int row, int, const Colours &colours, LineDecor &decor) {
    decorate(row, colours, decor);
  });
}

void DiffPreview::setDiff(const std::shared_ptr<const Lines> &diff) {
  constexpr std::string_view heading = "@@ -";
  numbers.assign(diff->count(), 0);
  for (int row = 0, next = 0; row < diff->count(); ++row) {
    const std::string_view line = (*diff)[row];
    if (line.starts_with(heading))
      std::from_chars(line.begin() + heading.size(), line.end(), next);
    else if (!line.starts_with('+'))
      numbers[row] = next++;
  }
  setText(diff);
  reveal({});
}

void DiffPreview::decorate(int row, const Colours &colours, LineDecor &decor) const {
  constexpr int reach = 12;
  const QString line = textAt(row);
  decor.gutter = numbers[row] > 0 ? QString::number(numbers[row]) : QString();
  if (line.startsWith(' '))
    return;
  const bool isNew = line.startsWith('+');
  const QColor colour = isNew ? colours.good : line.startsWith('-') ? colours.alarm : colours.faint;
  decor.tint = colours.wash(colour, 0.12);
  // Its other version is the one nearby that starts with the same name.
  const QString start = (isNew ? '-' : '+') + line.mid(1).section(" =", 0, 0).section('{', 0, 0);
  for (int near = row - reach; near <= row + reach && !line.startsWith('@'); ++near) {
    const QString other = textAt(near);
    if (!other.startsWith(start) || other.mid(1) == line.mid(1))
      continue;
    const auto first = std::mismatch(line.begin() + 1, line.end(), other.begin() + 1, other.end());
    const auto last = std::mismatch(line.rbegin(), std::reverse_iterator(first.first),
                                    other.rbegin(), std::reverse_iterator(first.second));
    if (const auto length = static_cast<int>(last.first.base() - first.first); length > 0)
      decor.boxes.push_back({static_cast<int>(first.first - line.begin()), length, colour});
    return;
  }
}

} // namespace bufscope
