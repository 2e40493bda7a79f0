#version 330 core
// Written as OpenGL tutorials write it. The program's aliases match these names to vaolab's.
layout (location = 0) in vec3 aPos;
layout (location = 3) in mat4 aInstanceMatrix;
layout (location = 7) in vec3 aTint;

uniform mat4 model;
uniform mat4 view;
uniform mat4 projection;

out vec3 FragPos;
flat out vec3 Tint;

void main() {
    FragPos = vec3(model * aInstanceMatrix * vec4(aPos, 1.0));
    Tint = aTint;
    gl_Position = projection * view * vec4(FragPos, 1.0);
}
