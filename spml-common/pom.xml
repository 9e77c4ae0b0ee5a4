<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-spml-common</artifactId>
  <description>What the transports share: the target's side, staging, keys, ordering, progress and loading a library</description>

  <dependencies>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-framework-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-os-linux</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
