<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>buddy-allocator</artifactId>
  <version>1.0</version>
  <description>A jshmem component that is built outside jshmem</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Where jshmem's archive is unpacked. After "./build install" in a checkout, Maven does not look there. -->
    <jshmem-home>/opt/jshmem-0.2.0</jshmem-home>
  </properties>

  <repositories>
    <repository>
      <id>jshmem</id>
      <url>file://${jshmem-home}/repository</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-framework-api</artifactId>
      <version>0.2.0</version>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-tck</artifactId>
      <version>0.2.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Maven 3.8's default versions of these two know neither Java 25 nor JUnit 5. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
