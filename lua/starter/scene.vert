#version 330 core
// Inputs find the mesh's attributes by name.
in vec3 position;
in vec3 normal;

// vaolab fills these in, as it would view, projection, camera_position, time, resolution and mouse.
uniform mat4 model, view_projection;
uniform mat3 normal_matrix;

out vec3 world_normal;

void main() {
    world_normal = normal_matrix * normal;
    gl_Position = view_projection * model * vec4(position, 1.0);
}
