// Replays a packed workload (see pack.js) through EGL and OpenGL ES 3.
// Usage: llvmpipe WORKLOAD FRAMES PIXELS. Prints a JSON report and writes bottom-up RGBA to PIXELS.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REQUIRE(condition, ...) \
  do { if (!(condition)) { fprintf(stderr, __VA_ARGS__); exit(1); } } while (0)

enum { CLEAR, PROGRAM, VAO, TEXTURE, TOGGLE, DEPTH_MASK, UNIFORM, ELEMENTS, ARRAYS,
       DEPTH_FUNC, COLOR_MASK, STENCIL_FUNC, STENCIL_OP, REWRITE, TARGET };
typedef struct { int length; const void *data; } Bytes;
typedef struct { GLint location, type; } Uniform;
typedef struct { GLuint texture, framebuffer; int width, height; } Target;

static const int *cursor;
static GLuint *buffers, *programs, *vaos;
static Target *textures, screen;
static Uniform *uniforms;

static int word(void) { return *cursor++; }

static Bytes bytes(void) {
  Bytes result = { cursor[0], cursor + 1 };
  cursor += 2 + result.length / 4;
  return result;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void load(const char *path) {
  FILE *file = fopen(path, "rb");
  REQUIRE(file, "cannot open %s", path);
  fseek(file, 0, SEEK_END);
  size_t size = ftell(file);
  rewind(file);
  void *data = malloc(size);
  REQUIRE(fread(data, 1, size, file) == size, "cannot read %s", path);
  fclose(file);
  cursor = data;
}

static void create_context(void) {
  EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  REQUIRE(eglInitialize(display, NULL, NULL), "eglInitialize failed: 0x%x", eglGetError());
  const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE };
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  REQUIRE(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "no ES 3 context: 0x%x", eglGetError());
}

static GLuint create_framebuffer(int width, int height, int samples, int with_depth, int with_stencil) {
  const GLenum formats[] = { GL_RGBA8, with_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24 };
  const GLenum points[] = { GL_COLOR_ATTACHMENT0, with_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT };
  GLuint framebuffer, storage;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  for (int i = 0; i <= with_depth; i++) {
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, formats[i], width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, storage);
  }
  REQUIRE(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "incomplete framebuffer");
  return framebuffer;
}

static void read_buffer(GLuint *buffer) {
  GLenum target = word();
  Bytes content = bytes();
  glGenBuffers(1, buffer);
  glBindBuffer(target, *buffer);
  glBufferData(target, content.length, content.data, GL_STATIC_DRAW);
}

static void read_texture(Target *target) {
  int width = word(), height = word(), minify = word(), magnify = word(), wrap = word();
  Bytes texels = bytes();
  *target = (Target){ 0, 0, width, height };
  glGenTextures(1, &target->texture);
  glBindTexture(GL_TEXTURE_2D, target->texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  if (texels.length == 0) {
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA16F, width, height);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    return;
  }
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data);
  if (minify == GL_LINEAR_MIPMAP_LINEAR) glGenerateMipmap(GL_TEXTURE_2D);
}

static void read_program(GLuint *program) {
  char log[4096];
  GLint ok;
  *program = glCreateProgram();
  for (int i = 0; i < 2; i++) {
    GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    const char *source = bytes().data;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    REQUIRE(ok, "%s", log);
    glAttachShader(*program, shader);
  }
  for (int i = 0, count = word(); i < count; i++) glBindAttribLocation(*program, i, bytes().data);
  glLinkProgram(*program);
  glGetProgramiv(*program, GL_LINK_STATUS, &ok);
  glGetProgramInfoLog(*program, sizeof log, NULL, log);
  REQUIRE(ok, "%s", log);
  glUseProgram(*program);
  for (int unit = 0, count = word(); unit < count; unit++) glUniform1i(glGetUniformLocation(*program, bytes().data), unit);
}

static void read_uniform(Uniform *uniform) {
  GLuint program = programs[word()], index;
  const char *name = bytes().data;
  uniform->location = glGetUniformLocation(program, name);
  glGetUniformIndices(program, 1, &name, &index);
  if (index != GL_INVALID_INDEX) glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_TYPE, &uniform->type);
}

static void read_vao(GLuint *vao) {
  glGenVertexArrays(1, vao);
  glBindVertexArray(*vao);
  for (int i = 0, count = word(); i < count; i++) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers[word()]);
    glVertexAttribPointer(i, word(), GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(i);
  }
  int indices = word();
  if (indices >= 0) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[indices]);
}

#define READ_TABLE(table, read) \
  do { int count = word(); table = calloc(count, sizeof *table); for (int i = 0; i < count; i++) read(&table[i]); } while (0)

static void set_uniform(Uniform uniform, int count, const float *values) {
  GLint at = uniform.location, integers[count + 1];
  if (at < 0) return;
  switch (uniform.type) {
    case GL_FLOAT: glUniform1fv(at, count, values); return;
    case GL_FLOAT_VEC2: glUniform2fv(at, count / 2, values); return;
    case GL_FLOAT_VEC3: glUniform3fv(at, count / 3, values); return;
    case GL_FLOAT_VEC4: glUniform4fv(at, count / 4, values); return;
    case GL_FLOAT_MAT2: glUniformMatrix2fv(at, count / 4, GL_FALSE, values); return;
    case GL_FLOAT_MAT3: glUniformMatrix3fv(at, count / 9, GL_FALSE, values); return;
    case GL_FLOAT_MAT4: glUniformMatrix4fv(at, count / 16, GL_FALSE, values); return;
  }
  for (int i = 0; i < count; i++) integers[i] = values[i];
  switch (uniform.type) {
    case GL_INT: case GL_BOOL: glUniform1iv(at, count, integers); return;
    case GL_INT_VEC2: glUniform2iv(at, count / 2, integers); return;
    case GL_INT_VEC3: glUniform3iv(at, count / 3, integers); return;
    case GL_INT_VEC4: glUniform4iv(at, count / 4, integers); return;
  }
  REQUIRE(0, "unsupported uniform type 0x%x", uniform.type);
}

static void draw_into(Target target) {
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  glViewport(0, 0, target.width, target.height);
}

static void replay(const int *commands) {
  cursor = commands;
  for (int left = word(); left > 0; left--) {
    int op = word(), a = word(), b = word();
    Bytes payload = bytes();
    const float *values = payload.data;
    switch (op) {
      case CLEAR: glClearColor(values[0], values[1], values[2], values[3]); glClear(a); break;
      case PROGRAM: glUseProgram(programs[a]); break;
      case VAO: glBindVertexArray(vaos[a]); break;
      case TEXTURE: glActiveTexture(GL_TEXTURE0 + a); glBindTexture(GL_TEXTURE_2D, textures[b].texture); break;
      case TOGGLE: (b ? glEnable : glDisable)(a); break;
      case DEPTH_MASK: glDepthMask(a); break;
      case UNIFORM: set_uniform(uniforms[a], payload.length / 4, values); break;
      case ELEMENTS: glDrawElements(GL_TRIANGLES, a, GL_UNSIGNED_INT, NULL); break;
      case ARRAYS: glDrawArrays(GL_TRIANGLES, 0, a); break;
      case DEPTH_FUNC: glDepthFunc(a); break;
      case COLOR_MASK: glColorMask(values[0], values[1], values[2], values[3]); break;
      case STENCIL_FUNC: glStencilFunc(a, b, 255); break;
      case STENCIL_OP: glStencilOp(GL_KEEP, GL_KEEP, a); break;
      case REWRITE: glBindBuffer(GL_ARRAY_BUFFER, buffers[a]); glBufferSubData(GL_ARRAY_BUFFER, 0, payload.length, values); break;
      case TARGET: draw_into(a < 0 ? screen : textures[a]); break;
    }
  }
}

int main(int argc, char **argv) {
  REQUIRE(argc == 4, "usage: llvmpipe WORKLOAD FRAMES PIXELS\n");
  load(argv[1]);
  create_context();
  int width = word(), height = word(), samples = word(), stencil = word();
  READ_TABLE(buffers, read_buffer);
  READ_TABLE(textures, read_texture);
  READ_TABLE(programs, read_program);
  READ_TABLE(uniforms, read_uniform);
  READ_TABLE(vaos, read_vao);
  const int *commands = cursor;
  GLuint resolved = samples > 1 ? create_framebuffer(width, height, 1, 0, 0) : 0;
  screen = (Target){ 0, create_framebuffer(width, height, samples, 1, stencil), width, height };
  glDisable(GL_DITHER);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  printf("{\"renderer\":\"%s, %s\",\"times\":[", glGetString(GL_RENDERER), glGetString(GL_VERSION));
  size_t size = (size_t)width * height * 4;
  void *pixels = malloc(size);
  for (int frame = 0, frames = atoi(argv[2]); frame < frames; frame++) {
    double start = now();
    replay(commands);
    if (resolved) {
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
      glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    }
    glFinish();
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    printf("%s%.4f", frame ? "," : "", now() - start);
  }
  printf("]}\n");

  GLenum error = glGetError();
  REQUIRE(error == GL_NO_ERROR, "GL error 0x%x", error);
  FILE *out = fopen(argv[3], "wb");
  REQUIRE(out && fwrite(pixels, 1, size, out) == size && fclose(out) == 0, "cannot write %s", argv[3]);
  return 0;
}
