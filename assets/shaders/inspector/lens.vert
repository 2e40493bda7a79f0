// Follows a scene's vertex shader, whose main has been renamed, and adds what src/scene/lens_data.c has for the vertex.
uniform sampler2D vaolab_data;

out vec3 vaolab_value;

void main() {
    vaolab_scene_main();
    int width = max(textureSize(vaolab_data, 0).x, 1);
    vaolab_value = texelFetch(vaolab_data, ivec2(gl_VertexID % width, gl_VertexID / width), 0).xyz;
}
