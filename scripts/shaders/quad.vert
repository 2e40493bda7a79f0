#version 330 core
in vec3 position;
in vec4 color;

uniform mat4 model, view_projection;

out vec4 shade;

void main() {
    shade = color;
    gl_Position = view_projection * model * vec4(position, 1.0);
}
