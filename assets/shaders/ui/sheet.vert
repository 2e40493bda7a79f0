#version 330 core
// One instance for each glyph or box: src/data/painter.c writes them.
in vec2 corner;
in vec4 shown, shape, paint, style;

uniform vec2 resolution;

out vec2 v_pixel;
flat out vec4 v_shape, v_paint, v_style;

void main() {
    v_pixel = mix(shown.xy, shown.zw, corner);
    v_shape = shape, v_paint = paint, v_style = style;
    gl_Position = vec4((v_pixel / resolution * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
