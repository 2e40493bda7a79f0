#version 330 core
in vec2 corner;

uniform vec4 place; // left, top, width and height, in pixels from the top left
uniform vec2 resolution;

out vec2 v_pixel;

void main() {
    v_pixel = corner * place.zw;
    gl_Position = vec4(((place.xy + v_pixel) / resolution * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
