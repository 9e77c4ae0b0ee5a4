<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-framework-api</artifactId>
  <description>The five framework interfaces, component selection and settings</description>

  <dependencies>
    <dependency>
      <groupId>jakarta.inject</groupId>
      <artifactId>jakarta.inject-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-shaded</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- javac reads these in Guice's and Guava's classes. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.53.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
      <classifier>classes</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
