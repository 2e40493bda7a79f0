#version 330 core
in vec2 position;

out vec2 screen;

void main() {
    screen = position;
    gl_Position = vec4(position, 0.99999, 1.0); // just before the far plane
}
