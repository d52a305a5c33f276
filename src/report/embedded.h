/* Styles and scripts, which the build copies from their files. See CMakeLists.txt. */
#ifndef TROTH_REPORT_EMBEDDED_H
#define TROTH_REPORT_EMBEDDED_H

extern const char embedded_picture_style[];
extern const char embedded_page_style[];
extern const char embedded_page_script[];

#endif
