# Link it to an executable directly: nothing refers to its objects, which register themselves.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} presets/* examples/* icons/*)
set(entries "")
foreach(file ${files})
  string(APPEND entries "<file alias=\"${file}\">${CMAKE_CURRENT_SOURCE_DIR}/${file}</file>\n")
endforeach()
find_path(BOOTSTRAP_ICONS chevron-up.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)
foreach(icon arrow-clockwise arrow-left arrow-right arrows-fullscreen bookmark-plus caret-left
        caret-right chevron-down chevron-up exclamation-triangle folder2-open search skip-end
        skip-start trash x-lg zoom-in zoom-out)
  string(APPEND entries "<file alias=\"icons/${icon}.svg\">${BOOTSTRAP_ICONS}/${icon}.svg</file>\n")
endforeach()
file(CONFIGURE OUTPUT resources.qrc CONTENT "<RCC><qresource>\n${entries}</qresource></RCC>\n")
qt_add_resources(compiled ${CMAKE_CURRENT_BINARY_DIR}/resources.qrc)
add_library(resources OBJECT ${compiled})
