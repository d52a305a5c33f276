/* Breaks labels into lines. No font is at hand, so widths are estimates for a face like Arial. */
#ifndef TROTH_REPORT_PICTURE_CAPTION_H
#define TROTH_REPORT_PICTURE_CAPTION_H

#include "report/picture/picture.h"

double caption_text_width(const char *text, double font_size);
double caption_line_height(double font_size);
double caption_font_size(const Caption *caption, size_t line);

/* A label that needs too many lines is cut short, with an ellipsis. */
Caption caption_new(Arena *arena, Label label, double font_size, double width);

/* In the largest legible type that fits. */
Caption caption_fitted(Arena *arena, Label label, double width, double height);

#endif
