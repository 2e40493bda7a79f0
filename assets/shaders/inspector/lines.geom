#version 330 core
// A line from each vertex along its direction, as long on the screen at any distance.
layout(points) in;
layout(line_strip, max_vertices = 2) out;

in vec3 vaolab_value[];

uniform mat3 vaolab_normal_matrix;
uniform mat4 vaolab_view, vaolab_projection;

out vec3 tint;

void main() {
    vec3 direction = vaolab_normal_matrix * vaolab_value[0];
    if (direction == vec3(0.0)) return;
    direction = normalize(direction);
    vec4 root = gl_in[0].gl_Position;
    float reach = 0.06 * root.w / vaolab_projection[1][1];
    gl_Position = root;
    tint = 0.5 + 0.5 * direction;
    EmitVertex();
    gl_Position = root + vaolab_projection * vaolab_view * vec4(direction * reach, 0.0);
    tint = 0.65 + 0.35 * direction;
    EmitVertex();
}
